// Package testbed starts real servers for tests and benchmarks: Redis, MySQL, PostgreSQL,
// etcd and orderd itself. Each gets free loopback ports and a temporary folder,
// and is stopped when its test ends. A missing program fails the test.
package testbed

import (
	"crypto/rand"
	"strings"
	"time"
)

// TB is the part of testing.TB that the testbed needs, so that a main program
// can start servers too. Fatalf must not return.
type TB interface {
	Helper()
	Fatalf(format string, args ...any)
	Logf(format string, args ...any)
	Cleanup(func())
	TempDir() string
	Failed() bool
}

const (
	// patience bounds every wait. It is long because tests share a few cores.
	patience     = 2 * time.Minute
	pollInterval = 20 * time.Millisecond
)

// Namespace returns a fresh name that matches [a-z][a-z0-9_]{0,31}.
func Namespace() string {
	return "t_" + strings.ToLower(rand.Text()[:16])
}

// Await polls check until it returns nil, and fails the test with its last error if that takes minutes.
func Await(t TB, what string, check func() error) {
	t.Helper()
	deadline := time.Now().Add(patience)
	for err := check(); err != nil; err = check() {
		if time.Now().After(deadline) {
			t.Fatalf("waited %v for %s: %v", patience, what, err)
		}
		time.Sleep(pollInterval)
	}
}

// Until is [Await] for a condition that has nothing to say about why it does not hold.
func Until(t TB, what string, condition func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !condition(); time.Sleep(pollInterval) {
		if time.Now().After(deadline) {
			t.Fatalf("waited %v in vain until %s", patience, what)
		}
	}
}

func must(t TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("testbed: %v", err)
	}
}
