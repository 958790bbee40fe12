package app

import (
	"context"
	"sync"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/feed"
)

// pollInterval is how often waiting readers ask the store, which is the only place where all instances' commits show.
const pollInterval = 100 * time.Millisecond

// A feedPoll lets one of a tenant's waiting readers ask the store for all. The others sleep until they are woken, and cost nothing.
type feedPoll struct {
	turn    chan struct{} // full while a reader is the one that asks
	nextAsk time.Time     // guarded by turn

	mu      sync.Mutex
	waiting map[domain.Position]chan struct{} // by the last event that the readers have seen
}

func newFeedPoll() *feedPoll {
	return &feedPoll{turn: make(chan struct{}, 1), nextAsk: time.Now().Add(pollInterval), waiting: map[domain.Position]chan struct{}{}}
}

// join returns a channel that is closed once the feed may no longer end at seen.
func (p *feedPoll) join(seen domain.Position) <-chan struct{} {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.waiting[seen] == nil {
		p.waiting[seen] = make(chan struct{})
	}
	return p.waiting[seen]
}

// wake spares only those who have seen the last event. A reader that is ahead of a slow answer just reads once more.
func (p *feedPoll) wake(last uint64, failed bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for seen, woken := range p.waiting {
		if failed || seen.Seq != last {
			close(woken)
			delete(p.waiting, seen)
		}
	}
}

// IsAwaited reports whether other readers wait at the cursor. One more can then go straight to
// [Service.AwaitEvent]: they have found the place sound and at the end, which costs reading a block of events.
func (s *Service) IsAwaited(tenant domain.Tenant, cursor string) bool {
	place, err := feed.Cursors.Open(tenant, cursor)
	poll := s.feedPolls.Acquire(tenant, newFeedPoll)
	defer s.feedPolls.Release(tenant)
	poll.mu.Lock()
	defer poll.mu.Unlock()
	return err == nil && cursor != "" && poll.waiting[place] != nil
}

// AwaitEvent waits until [Service.Events] is worth calling again with a NextCursor that it
// returned, and reports false if ctx ends first. It reads no event, so a caller that
// rations memory can wait without any, and claim it only to read.
func (s *Service) AwaitEvent(ctx context.Context, tenant domain.Tenant, cursor string) bool {
	place, err := feed.Cursors.Open(tenant, cursor)
	return err != nil || s.awaitEvent(ctx, tenant, place)
}

// awaitEvent returns true once the feed is worth reading again, because it no
// longer ends at seen or cannot be read. It returns false when ctx ends.
func (s *Service) awaitEvent(ctx context.Context, tenant domain.Tenant, seen domain.Position) bool {
	if ctx.Err() != nil {
		return false
	}
	poll := s.feedPolls.Acquire(tenant, newFeedPoll)
	defer s.feedPolls.Release(tenant)
	woken := poll.join(seen)
	select {
	case <-woken:
		return true
	case <-ctx.Done():
		return false
	case poll.turn <- struct{}{}:
		defer func() { <-poll.turn }()
		return s.askUntilWoken(ctx, tenant, poll, woken)
	}
}

func (s *Service) askUntilWoken(ctx context.Context, tenant domain.Tenant, poll *feedPoll, woken <-chan struct{}) bool {
	for {
		select {
		case <-woken:
			return true
		case <-ctx.Done():
			return false
		case <-time.After(time.Until(poll.nextAsk)):
		}
		poll.nextAsk = time.Now().Add(pollInterval)
		// The turn goes to the oldest reader, whose wait is about to end. The others need its answer all the same.
		found, err := s.load(context.WithoutCancel(ctx), tenant, domain.Keys{})
		poll.wake(found.Feed.Last, err != nil)
	}
}
