package app

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/process/pause"
	"github.com/orderd/orderd/internal/storage/feed"
)

// pollInterval is how often waiting readers ask the store, which is the only place where all instances' commits show.
const pollInterval = 100 * time.Millisecond

// A feedPoll lets all of a tenant's waiting readers share one question to the store.
type feedPoll struct {
	asking atomic.Bool
	latest atomic.Pointer[feedAnswer]
}

type feedAnswer struct {
	asked  time.Time
	last   uint64
	failed bool
}

// AwaitEvent waits until [Service.Events] is worth calling again with a NextCursor that it
// returned, and reports false if ctx ends first. It reads no event, so a caller that
// rations memory can wait without any, and claim it only to read.
func (s *Service) AwaitEvent(ctx context.Context, tenant domain.Tenant, cursor string) bool {
	place, err := feed.Cursors.Open(tenant, cursor)
	return err != nil || s.awaitEvent(ctx, tenant, place.Seq)
}

// awaitEvent returns true once the feed is worth reading again, because it no
// longer ends at seen or cannot be read. It returns false when ctx ends.
func (s *Service) awaitEvent(ctx context.Context, tenant domain.Tenant, seen uint64) bool {
	poll := s.feedPolls.Acquire(tenant, func() *feedPoll { return new(feedPoll) })
	since := time.Now()
	defer s.feedPolls.Release(tenant)
	for pause.For(ctx, pollInterval) == nil {
		s.refreshPoll(ctx, tenant, poll)
		answer := poll.latest.Load()
		if answer == nil || !answer.asked.After(since) {
			continue
		}
		if answer.failed || answer.last != seen {
			return true
		}
	}
	return false
}

// refreshPoll asks the store, unless the latest answer is fresh or another reader is asking.
func (s *Service) refreshPoll(ctx context.Context, tenant domain.Tenant, poll *feedPoll) {
	latest := poll.latest.Load()
	if latest != nil && time.Since(latest.asked) < pollInterval {
		return
	}
	if !poll.asking.CompareAndSwap(false, true) {
		return
	}
	asked := time.Now()
	records, err := s.load(ctx, tenant, domain.Keys{})
	if ctx.Err() == nil {
		poll.latest.Store(&feedAnswer{asked: asked, last: records.Feed.Last, failed: err != nil})
	}
	poll.asking.Store(false)
}
