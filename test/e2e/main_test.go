package e2e_test

import (
	"flag"
	"runtime"
	"strconv"
	"testing"
)

// leastAtOnce keeps a machine with few cores busy, since these tests mostly wait for a timer or a disk.
const leastAtOnce = 4

func TestMain(m *testing.M) {
	// The command line is read later, so -parallel still has the last word.
	if err := flag.Set("test.parallel", strconv.Itoa(max(leastAtOnce, runtime.GOMAXPROCS(0)))); err != nil {
		panic(err)
	}
	m.Run()
}
