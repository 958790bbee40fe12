package app

import (
	"context"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/agenda"
	"github.com/orderd/orderd/internal/storage/chore"
	"github.com/orderd/orderd/internal/storage/commit"
	"github.com/orderd/orderd/internal/storage/index"
)

const indexInterval = time.Second

// FillIndexes indexes the orders and events that were stored without their entries, claims or counts. After
// about a second it returns, and leaves the rest to the next call. Every instance may do this at once.
func (s *Service) FillIndexes(ctx context.Context) error { return s.agenda.DoNow(ctx, s.indexChore()) }

func (s *Service) indexChore() chore.Chore {
	return chore.Chore{
		Topic: agenda.Indexes, Name: "fill the indexes", Interval: indexInterval,
		Next: s.nextIndexing, Work: inParts(indexInterval, s.beginIndexing),
	}
}

// A backlog has the numbers up to which an upgrade or a restore has left work for each of three walks.
type backlog struct {
	unlisted  uint64 // orders that their items and queues do not know of
	unindexed uint64 // orders and events without their entries
	uncounted uint64 // orders that are not in the census
}

// checkBacklog is a plain read, so that a tenant with nothing to do takes no lock. A closed tenant has no
// backlog: a restore brings the events back last, and a fill before that would take them for indexed.
func (s *Service) checkBacklog(ctx context.Context, tenant domain.Tenant) (backlog, error) {
	keys := domain.Keys{Documents: []domain.DocumentKey{agenda.StateKey, domain.ListingKey}}
	found, indexes, err := s.loadWithIndexes(ctx, tenant, keys)
	if err != nil {
		return backlog{}, err
	}
	if agenda.ClosureIn(found) != "" {
		s.indexing.end(ctx, tenant)
		return backlog{}, nil
	}
	s.indexing.note(ctx, tenant, indexes.Unindexed)
	unlisted, err := domain.Unlisted(found)
	return backlog{unlisted: unlisted, unindexed: indexes.Unindexed, uncounted: indexes.Census.Uncounted}, err
}

func (s *Service) nextIndexing(ctx context.Context, tenant domain.Tenant) (agenda.Need, error) {
	left, err := s.checkBacklog(ctx, tenant)
	if err != nil || left == (backlog{}) {
		return agenda.Need{}, err
	}
	return agenda.Need{At: agenda.AtOnce}, nil
}

func (s *Service) beginIndexing(tenant domain.Tenant) chorePart {
	return func(ctx context.Context) (more bool, err error) {
		ctx, cancel := context.WithTimeout(ctx, s.options.Timeout)
		defer cancel()
		left, err := s.checkBacklog(ctx, tenant)
		if err != nil || left == (backlog{}) {
			return false, err
		}
		err = s.store.Update(ctx, tenant, s.nextWalk(tenant, left))
		if err != nil && !isTenantClosed(err) {
			return false, unavailable(err)
		}
		return true, nil
	}
}

// nextWalk lists first, because no backorder is filled until that is done.
func (s *Service) nextWalk(tenant domain.Tenant, left backlog) commit.Decide {
	switch {
	case left.unlisted > 0:
		return func(ctx context.Context, load commit.Load) (domain.Change, error) {
			return s.decideListing(ctx, tenant, load)
		}
	case left.unindexed > 0:
		return (&index.Filler{Store: s.store, Tenant: tenant, Now: s.Now()}).Decide
	default:
		return (&index.Counter{Store: s.store, Tenant: tenant}).Decide
	}
}
