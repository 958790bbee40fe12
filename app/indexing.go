package app

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/process/metrics"
	"github.com/orderd/orderd/internal/storage/agenda"
	"github.com/orderd/orderd/internal/storage/chore"
	"github.com/orderd/orderd/internal/storage/index"
)

const (
	indexInterval = time.Second

	// indexLogInterval is how often the log says how far a tenant has come.
	indexLogInterval = 30 * time.Second
)

// FillIndexes indexes the orders and events that were stored without their entries, claims or counts. After
// about a second it returns, and leaves the rest to the next call. Every instance may do this at once.
func (s *Service) FillIndexes(ctx context.Context) error { return s.agenda.DoNow(ctx, s.indexChore()) }

// A tenantIndexing is what this instance knows of one tenant's progress.
type tenantIndexing struct {
	mu       sync.Mutex
	left     uint64
	done     bool
	loggedAt time.Time
}

func (s *Service) indexChore() chore.Chore {
	return chore.Chore{
		Topic: agenda.Indexes, Name: "fill the indexes", Interval: indexInterval,
		Next: s.nextIndexing, Work: inParts(indexInterval, s.beginIndexing),
	}
}

func (s *Service) nextIndexing(ctx context.Context, tenant domain.Tenant) (agenda.Need, error) {
	keys := domain.Keys{Documents: []domain.DocumentKey{agenda.StateKey, domain.ListingKey}}
	found, indexes, err := s.loadWithIndexes(ctx, tenant, keys)
	if err != nil {
		return agenda.Need{}, err
	}
	switch unlisted, err := domain.Unlisted(found); {
	case err != nil:
		return agenda.Need{}, err
	case max(indexes.Unindexed, indexes.Census.Uncounted, unlisted) > 0 && agenda.ClosureIn(found) == "":
		return agenda.Need{At: agenda.AtOnce}, nil
	}
	if progress := s.indexing.Delete(tenant); progress != nil {
		progress.finishedElsewhere(ctx, tenant)
	}
	return agenda.Need{}, nil
}

func (p *tenantIndexing) finishedElsewhere(ctx context.Context, tenant domain.Tenant) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.left > 0 {
		p.setLeft(ctx, tenant, 0)
	}
}

func (s *Service) beginIndexing(tenant domain.Tenant) chorePart {
	progress := s.indexing.GetOrMake(tenant, func() *tenantIndexing { return new(tenantIndexing) })
	return func(ctx context.Context) (more bool, err error) {
		progress.mu.Lock()
		defer progress.mu.Unlock()
		if worked, err := s.listPart(ctx, tenant); worked || err != nil {
			return true, err
		}
		if !progress.done {
			if err := s.fillPart(ctx, tenant, progress); err != nil || !progress.done {
				return true, err
			}
		}
		s.indexing.Delete(tenant)
		return s.countPart(ctx, tenant)
	}
}

// fillPart looks first with a plain read, so that a tenant with nothing to do takes no lock.
func (s *Service) fillPart(ctx context.Context, tenant domain.Tenant, progress *tenantIndexing) error {
	ctx, cancel := context.WithTimeout(ctx, s.options.Timeout)
	defer cancel()
	if progress.left == 0 {
		_, indexes, err := s.loadWithIndexes(ctx, tenant, domain.Keys{})
		if err != nil {
			return err
		}
		if indexes.Unindexed == 0 {
			progress.done = true
			return nil
		}
		progress.setLeft(ctx, tenant, indexes.Unindexed)
	}
	// A closed tenant is refused: a restore brings the events back last, and a fill before that would take them for indexed.
	filler := index.Filler{Store: s.store, Tenant: tenant, Now: s.now()}
	err := s.store.Update(ctx, tenant, filler.Decide)
	if isTenantClosed(err) {
		metrics.Unindexed.Add(ctx, -int64(progress.left))
		progress.left = 0
		progress.done = true
		return nil
	}
	if err != nil {
		return unavailable(err)
	}
	progress.setLeft(ctx, tenant, filler.Left())
	return nil
}

// countPart counts some of the open orders that came by an upgrade or a restore.
func (s *Service) countPart(ctx context.Context, tenant domain.Tenant) (more bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, s.options.Timeout)
	defer cancel()
	_, indexes, err := s.loadWithIndexes(ctx, tenant, domain.Keys{})
	if err != nil || indexes.Census.Uncounted == 0 {
		return false, err
	}
	counter := index.Counter{Store: s.store, Tenant: tenant}
	err = s.store.Update(ctx, tenant, counter.Decide)
	if isTenantClosed(err) {
		return false, nil
	}
	return counter.Left > 0, err
}

func (p *tenantIndexing) setLeft(ctx context.Context, tenant domain.Tenant, left uint64) {
	metrics.Unindexed.Add(ctx, int64(left)-int64(p.left))
	p.left = left
	p.done = left == 0
	switch {
	case p.done:
		slog.InfoContext(ctx, "the indexes are filled", "tenant", tenant)
	case time.Since(p.loggedAt) >= indexLogInterval:
		p.loggedAt = time.Now()
		slog.InfoContext(ctx, "filling the indexes in the background", "tenant", tenant, "events_left", left)
	}
}

func (s *Service) loadWithIndexes(
	ctx context.Context, tenant domain.Tenant, keys domain.Keys,
) (domain.Records, index.State, error) {
	keys.Documents = append(slices.Clip(keys.Documents), index.StateKey)
	found, err := s.load(ctx, tenant, keys)
	if err != nil {
		return found, index.State{}, err
	}
	indexes, err := index.StateIn(found)
	if err != nil {
		return found, indexes, unavailable(err)
	}
	return found, indexes, nil
}

var errStillIndexing = errors.New("the movements since as_of are still being indexed")

// movementsKnownSince returns a time after which every movement has its checkpoint. Filling only makes it earlier.
func (s *Service) movementsKnownSince(ctx context.Context, tenant domain.Tenant) (time.Time, error) {
	found, indexes, err := s.loadWithIndexes(ctx, tenant, domain.Keys{})
	if err != nil || indexes.Unindexed <= found.Feed.Trimmed.Seq {
		return time.Time{}, err
	}
	newest, err := s.eventsNumbered(ctx, tenant, []uint64{indexes.Unindexed})
	if err != nil || len(newest) == 0 {
		return time.Time{}, err
	}
	return newest[0].At, nil
}
