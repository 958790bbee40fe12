package app

import (
	"sync/atomic"
	"time"
)

// deadlinesPerTimeout is how many timers the writes of one timeout share. A write loses at most that share of its time.
const deadlinesPerTimeout = 100

// A deadline is shared by the writes that arrive close together, which spares each a timer and a context.
type deadline struct {
	set    time.Time
	passed chan struct{}
}

type deadlines struct {
	timeout time.Duration
	latest  atomic.Pointer[deadline]
}

// next returns a channel that is closed once the timeout has passed. Callers that race may each make one.
func (ds *deadlines) next() <-chan struct{} {
	d := ds.latest.Load()
	if d == nil || time.Since(d.set) >= ds.timeout/deadlinesPerTimeout {
		passed := make(chan struct{})
		time.AfterFunc(ds.timeout, func() { close(passed) })
		d = &deadline{set: time.Now(), passed: passed}
		ds.latest.Store(d)
	}
	return d.passed
}
