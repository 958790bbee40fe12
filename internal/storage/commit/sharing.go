package commit

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/process/background"
	"github.com/orderd/orderd/ports"
)

const (
	maxShared = 256

	// patience is how long the next exchange waits for a slow one, which may be stuck on one tenant's lock.
	patience = 50 * time.Millisecond
)

// A sharing lets writes of several tenants travel in one exchange with the store. One caller at a time
// sends, for itself and for those who came during the last exchange, so a lone write waits for nothing.
type sharing[Write, Answer any] struct {
	sizeOf  func(Write) int
	sending chan struct{} // a mutex that a waiter can give up on

	mu      sync.Mutex
	waiting []*passenger[Write, Answer]
}

type passenger[Write, Answer any] struct {
	write Write
	size  int

	// These are set before done is closed.
	answer    Answer
	inCompany bool
	err       error
	done      chan struct{}
}

func newSharing[Write, Answer any](sizeOf func(Write) int) *sharing[Write, Answer] {
	return &sharing[Write, Answer]{sizeOf: sizeOf, sending: make(chan struct{}, 1)}
}

// do returns the answer that some caller's send gave to the write. Send is handed its own caller's write first.
// The error is for a write that got no answer, and wraps [ports.ErrUnknownOutcome] if that was sent.
func (s *sharing[Write, Answer]) do(
	ctx context.Context, write Write, send func(context.Context, []Write) []Answer,
) (_ Answer, inCompany bool, err error) {
	me := &passenger[Write, Answer]{write: write, size: s.sizeOf(write), done: make(chan struct{})}
	s.mu.Lock()
	s.waiting = append(s.waiting, me)
	s.mu.Unlock()

	for sending := s.sending; ; sending = nil {
		select {
		case <-me.done:
			return me.answer, me.inCompany, me.err
		case sending <- struct{}{}:
			s.sendFor(ctx, me, send)
			select {
			case <-me.done:
				return me.answer, me.inCompany, me.err // An answer counts, even if time has run out too.
			default:
			}
		case <-ctx.Done():
			var none Answer
			if s.withdraw(me) {
				return none, false, ctx.Err()
			}
			return none, true, fmt.Errorf("%w: %w", ports.ErrUnknownOutcome, ctx.Err())
		}
	}
}

// sendFor sends nothing if another caller has taken the write along already.
func (s *sharing[Write, Answer]) sendFor(
	ctx context.Context, me *passenger[Write, Answer], send func(context.Context, []Write) []Answer,
) {
	overdue := time.AfterFunc(patience, func() { <-s.sending })
	defer func() {
		if overdue.Stop() {
			<-s.sending
		}
	}()
	party := s.gather(me)
	if len(party) == 0 {
		return
	}
	writes := make([]Write, len(party))
	for i, p := range party {
		writes[i] = p.write
	}
	var answers []Answer
	err := background.CatchPanic(func() error {
		answers = send(ctx, writes)
		return nil
	})
	for i, p := range party {
		p.inCompany = len(party) > 1
		if err == nil {
			p.answer = answers[i]
		} else {
			p.err = fmt.Errorf("%w: %w", ports.ErrUnknownOutcome, err)
		}
		close(p.done)
	}
}

// gather takes the first passenger, and then all who are waiting and fit.
func (s *sharing[Write, Answer]) gather(first *passenger[Write, Answer]) []*passenger[Write, Answer] {
	if !s.withdraw(first) {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	party := []*passenger[Write, Answer]{first}
	size := first.size
	s.waiting = slices.DeleteFunc(s.waiting, func(p *passenger[Write, Answer]) bool {
		fits := len(party) < maxShared && size+p.size <= domain.MaxChangeSize
		if fits {
			party = append(party, p)
			size += p.size
		}
		return fits
	})
	return party
}

// withdraw reports whether the passenger was still waiting.
func (s *sharing[Write, Answer]) withdraw(p *passenger[Write, Answer]) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	i := slices.Index(s.waiting, p)
	if i >= 0 {
		s.waiting = slices.Delete(s.waiting, i, i+1)
	}
	return i >= 0
}

// sizeOf estimates the bytes of a change.
func sizeOf(c *domain.Change) int {
	size := recordBytes * (len(c.Items) + len(c.RemovedSKUs) + len(c.Tallies) + len(c.RemovedReceipts) +
		len(c.RemovedOrders) + len(c.RemovedEvents) + len(c.RemovedDocuments))
	for i := range c.NewOrders {
		size += c.NewOrders[i].Size()
	}
	for i := range c.RevisedOrders {
		size += c.RevisedOrders[i].After.Size()
	}
	for i := range c.Events {
		size += recordBytes*len(c.Events[i].Stock) + c.Events[i].Size()
	}
	for i := range c.RevisedEvents {
		size += c.RevisedEvents[i].After.Size()
	}
	for _, document := range c.Documents {
		size += recordBytes + len(document.Value)
	}
	return size
}
