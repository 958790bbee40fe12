package background

import (
	"sync"
	"time"
)

// linger is how long a goroutine waits for more work.
const linger = 100 * time.Millisecond

// Workers run each function at once, on a goroutine that has just finished another if there is one.
// That spares short work with a deep stack the growing of a new stack.
type Workers struct {
	next    chan func()
	closed  chan struct{}
	close   func()
	running sync.WaitGroup
}

// NewWorkers starts no goroutine.
func NewWorkers() *Workers {
	closed := make(chan struct{})
	return &Workers{next: make(chan func()), closed: closed, close: sync.OnceFunc(func() { close(closed) })}
}

// Go must not be called once Close has been.
func (w *Workers) Go(work func()) {
	select {
	case w.next <- work:
	default:
		w.running.Go(func() { w.serve(work) })
	}
}

func (w *Workers) serve(work func()) {
	idle := time.NewTimer(linger)
	for {
		work()
		idle.Reset(linger)
		select {
		case work = <-w.next:
		case <-idle.C:
			return
		case <-w.closed:
			return
		}
	}
}

// Close waits for the work that has begun.
func (w *Workers) Close() {
	w.close()
	w.running.Wait()
}
