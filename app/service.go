// Package app is orderd's use cases: placing orders, moving them along, keeping
// stock, and reading all of it back. It gathers concurrent writes into shared
// commits, and releases holds that lapse.
//
// A use case fails with a [*domain.Refusal] when the rules say no, with
// [ErrOverloaded] or [ErrUnavailable] when it is worth sending again, and with
// any other error only through a bug.
package app

import (
	"cmp"
	"context"
	"errors"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/process/syncmap"
	"github.com/orderd/orderd/internal/storage/chore"
	"github.com/orderd/orderd/internal/storage/commit"
	"github.com/orderd/orderd/ports"
)

// The values that [Options] takes when they are left zero.
const (
	DefaultMaxBatch = 512
	DefaultTimeout  = 5 * time.Second
)

// Options tune a [Service]. The zero value is a good start.
type Options struct {
	// MaxBatch is the most commands in one commit. 1 turns gathering off.
	MaxBatch int

	// Timeout is the deadline of each request, and of each commit.
	Timeout time.Duration

	// Policy says how long records are kept.
	Policy domain.Policy

	// ReplayCache, if set, answers retries of new orders with plain reads. Its failures cost only time.
	ReplayCache ports.IdempotencyStore

	// StaleReads is how old a remembered item may be and still be shown while the store is down. 0 shows none.
	StaleReads time.Duration

	// Consumed, if set, returns the number of the last event that a follower of
	// the tenant's feed has read. Retention removes no event after it.
	Consumed func(ctx context.Context, tenant domain.Tenant) (uint64, error)

	// EraseCopies, if set, erases a customer from a copy of the tenant that may hold orders which the store
	// no longer does. The erasure stays to be done until it succeeds.
	EraseCopies func(ctx context.Context, tenant domain.Tenant, erasure domain.Erasure) error

	// Now, if set, replaces the store's clock. It is meant for tests.
	Now func() time.Time
}

// A Service is one instance of orderd. It holds no state that matters, so any
// number of them can share a store.
type Service struct {
	*instance
	caller Caller
}

// An instance is what all handles on a service share.
type instance struct {
	store     *commit.Store
	options   Options
	clock     *clock
	agenda    *chore.Agenda
	lanes     *lanes
	deadlines deadlines
	lastSeen  *lastSeen
	offers    *crowdCache[domain.Offer]
	progress  *crowdCache[domain.Progress]

	expiries       syncmap.Map[domain.Tenant, *tenantExpiry]
	indexing       indexingProgress
	unlistedLag    expiryLag // of tenants that a failed listing may have missed
	reportedDamage *lru.Cache[damagedRecord, struct{}]
	feedPolls      syncmap.Leased[domain.Tenant, *feedPoll]
}

// New returns a service on the store, which stays the caller's to close. Call
// [Service.Run] too, or holds are released only when their orders are touched.
func New(ctx context.Context, store ports.Store, options Options) (*Service, error) {
	if options.MaxBatch < 0 || options.Timeout < 0 {
		return nil, errors.New("MaxBatch and Timeout must not be negative")
	}
	options.MaxBatch = cmp.Or(options.MaxBatch, DefaultMaxBatch)
	options.Timeout = cmp.Or(options.Timeout, DefaultTimeout)

	s := &Service{instance: &instance{
		store:     commit.On(store),
		options:   options,
		clock:     &clock{ask: store.Now, local: time.Now},
		deadlines: deadlines{timeout: options.Timeout},
		lastSeen:  newLastSeen(options.StaleReads),
		indexing:  indexingProgress{tenants: map[domain.Tenant]tenantProgress{}},
	}}
	s.reportedDamage, _ = lru.New[damagedRecord, struct{}](rememberedDamage) // It fails only for a size below 1.
	s.offers = newCrowdCache(s.readOffers, options.Timeout)
	s.progress = newCrowdCache(s.readProgress, options.Timeout)
	s.agenda = chore.NewAgenda(s.store, s.Now, options.Timeout)
	s.lanes = newLanes(s.store, options.MaxBatch, options.Timeout, s.commitBatch)
	if err := s.syncClock(ctx); err != nil {
		return nil, err
	}
	return s, nil
}

// Ready returns an error if a write would fail now.
func (s *Service) Ready(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, s.options.Timeout)
	defer cancel()
	if err := s.store.Ping(ctx); err != nil {
		return unavailable(err)
	}
	return nil
}

// Close refuses new writes, and waits for those that are queued. After it, and
// after [Service.Run] has returned, the store can be closed.
func (s *Service) Close() { s.lanes.close() }
