package testbed

import (
	"fmt"
	"os"
	"sync"
)

// A Host stands in for a test, for servers that last as long as the process. [Host.Exit] stops them.
type Host struct {
	mu       sync.Mutex
	cleanups []func()
	failed   bool
}

// Helper does nothing.
func (*Host) Helper() {}

// Logf writes to the standard error.
func (*Host) Logf(format string, args ...any) { fmt.Fprintf(os.Stderr, format+"\n", args...) }

// Fatalf ends the process.
func (h *Host) Fatalf(format string, args ...any) {
	h.Logf(format, args...)
	h.fail()
	h.Exit(1)
}

func (h *Host) fail() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.failed = true
}

// Failed reports whether the servers should print their logs as they stop.
func (h *Host) Failed() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.failed
}

// Cleanup adds a function for [Host.Exit] to run.
func (h *Host) Cleanup(cleanup func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.cleanups = append(h.cleanups, cleanup)
}

// TempDir makes a folder that [Host.Exit] removes.
func (h *Host) TempDir() string {
	dir, err := os.MkdirTemp("", "orderd-servers-")
	must(h, err)
	h.Cleanup(func() {
		if err := os.RemoveAll(dir); err != nil {
			h.Logf("%v", err)
		}
	})
	return dir
}

// Exit runs the cleanups, last first, and ends the process.
func (h *Host) Exit(status int) {
	for cleanup := h.takeCleanup(); cleanup != nil; cleanup = h.takeCleanup() {
		cleanup()
	}
	os.Exit(status)
}

// takeCleanup takes one off before it runs, since it may call Fatalf.
func (h *Host) takeCleanup() (last func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if n := len(h.cleanups); n > 0 {
		last, h.cleanups = h.cleanups[n-1], h.cleanups[:n-1]
	}
	return last
}
