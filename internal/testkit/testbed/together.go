package testbed

import (
	"sync"
	"testing"
)

// Together runs subtests that mostly wait all at once, where t.Parallel would run only one for each core.
func Together(t *testing.T, names []string, test func(t *testing.T, name string)) {
	var running sync.WaitGroup
	for _, name := range names {
		running.Go(func() { t.Run(name, func(t *testing.T) { test(t, name) }) })
	}
	running.Wait()
}
