// Package commit is the one way in which orderd changes a store. [Writer.attempt] reads from top to bottom:
// load, decide, index, schedule, commit, and settle an unknown outcome. Around it stand the retries, a cache
// that spares most commits their read, and the sharing of one exchange with the store among tenants.
package commit

import (
	"context"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/process/fifo"
	"github.com/orderd/orderd/internal/process/syncmap"
	"github.com/orderd/orderd/internal/storage/agenda"
	"github.com/orderd/orderd/internal/storage/index"
	"github.com/orderd/orderd/ports"
)

// Decide reads through load, in as many steps as it needs, and returns what to commit. It may run
// several times, also on records that turn out to be stale, and only its last run counts. What it reads
// past load after its first load is safe too, if it then commits. It returns the error of a failed load.
type Decide = func(ctx context.Context, load Load) (domain.Change, error)

// Load is [ports.Reader.Load] inside a decision. All that it returns is of one version of the tenant.
type Load = index.Load

// A Store is a [ports.Store] with the means to change it. A process has one for each handle.
type Store struct {
	ports.Store

	// Intercept, if set before the first update, stands between each [Writer.Update] and its work. It is meant for tests.
	Intercept func(ctx context.Context, tenant domain.Tenant, decide Decide, update func(context.Context, Decide) error) error

	writing   fifo.TenantMutex
	cache     *cache
	proposals *sharing[ports.Proposal, ports.Verdict]
	edits     *sharing[domain.Change, error]
	listeners syncmap.Map[agenda.Topic, Listener]
}

// On returns the store itself if it is a [*Store] already, so that all who are handed it share one cache and one queue.
func On(store ports.Store) *Store {
	if s, ok := store.(*Store); ok {
		return s
	}
	return &Store{
		Store:     store,
		cache:     newCache(cacheBytes),
		proposals: newSharing[ports.Proposal, ports.Verdict](func(p ports.Proposal) int { return sizeOf(p.Change) }),
		edits:     newSharing[domain.Change, error](func(c domain.Change) int { return sizeOf(&c) }),
	}
}

// Update is one [Writer.Update].
func (s *Store) Update(ctx context.Context, tenant domain.Tenant, decide Decide) error {
	w := s.Writer(tenant)
	defer w.Close()
	return w.Update(ctx, decide)
}

// Maintain is [Store.Update] for orderd's own upkeep, and for tenants that are no shop.
// It also writes to a tenant that is closed, and puts nothing on the agenda.
func (s *Store) Maintain(ctx context.Context, tenant domain.Tenant, decide Decide) error {
	w := s.Writer(tenant)
	defer w.Close()
	return w.retry(ctx, decide, forUpkeep)
}

// Blindly returns the decision to make a change that depends on nothing that is stored.
func Blindly(change domain.Change) Decide {
	return func(context.Context, Load) (domain.Change, error) { return change, nil }
}
