package breaker

import (
	"cmp"
	"context"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/process/syncmap"
	"github.com/orderd/orderd/internal/storage/reserved"
	"github.com/orderd/orderd/ports"
)

// onlyShard stands for a store that has one server.
const onlyShard domain.Tenant = reserved.Prefix + "probe"

// Store puts a store's commits and queries behind breakers, which belong to its servers.
// Commits have a breaker apart from queries, because a store that takes no writes can still be read.
func Store(s ports.Store) ports.Store { return &store{Store: s} }

type store struct {
	ports.Store
	breakers syncmap.Map[domain.Tenant, *shardBreakers]
}

type shardBreakers struct{ reads, writes *Breaker }

func (s *store) breakersOf(ctx context.Context, tenant domain.Tenant) *shardBreakers {
	shard := cmp.Or(s.ShardOf(ctx, tenant), onlyShard)
	return s.breakers.GetOrMake(shard, func() *shardBreakers {
		canRead := func(ctx context.Context) error {
			_, err := s.Store.Load(ctx, shard, domain.Keys{})
			return err
		}
		reads := newShared("store", canRead)
		canWrite := func(ctx context.Context) error {
			// This read counts as any other, so an outage that writes have found soon shuts out reads too.
			if err := reads.Do(func() error { return canRead(ctx) }); err != nil {
				return err
			}
			return s.Store.Ping(ctx)
		}
		return &shardBreakers{reads: reads, writes: newShared("store_writes", canWrite)}
	})
}

func query[T any](b *Breaker, call func() (T, error)) (result T, err error) {
	err = b.Do(func() error {
		result, err = call()
		return err
	})
	return result, err
}

func (s *store) Begin(ctx context.Context, tenant domain.Tenant, takeTurn bool) (ports.Session, error) {
	b := s.breakersOf(ctx, tenant)
	if b.reads.open.Load() || b.writes.open.Load() {
		return nil, ErrOpen
	}
	inner, err := s.Store.Begin(ctx, tenant, takeTurn)
	if err != nil {
		b.writes.note(err)
		return nil, err
	}
	return session{inner, b.writes}, nil
}

// A session that has begun is let through to its end, so that it can settle a commit. Only a write is a sign of health.
type session struct {
	ports.Session
	writes *Breaker
}

func (s session) Load(ctx context.Context, keys domain.Keys) (domain.Records, ports.Version, error) {
	found, version, err := s.Session.Load(ctx, keys)
	if !answered(err) {
		s.writes.note(err)
	}
	return found, version, err
}

func (s session) Commit(ctx context.Context, proposals []ports.Proposal) []ports.Verdict {
	verdicts := s.Session.Commit(ctx, proposals)
	s.writes.note(verdicts[0].Err)
	return verdicts
}

func (s session) Confirm(ctx context.Context) error {
	err := s.Session.Confirm(ctx)
	s.writes.note(err)
	return err
}

func (s *store) Load(ctx context.Context, tenant domain.Tenant, keys domain.Keys) (domain.Records, error) {
	return query(s.breakersOf(ctx, tenant).reads, func() (domain.Records, error) {
		return s.Store.Load(ctx, tenant, keys)
	})
}

func (s *store) Items(ctx context.Context, tenant domain.Tenant, after string, limit int) ([]domain.Item, error) {
	return query(s.breakersOf(ctx, tenant).reads, func() ([]domain.Item, error) {
		return s.Store.Items(ctx, tenant, after, limit)
	})
}

func (s *store) Orders(ctx context.Context, tenant domain.Tenant, q ports.OrderQuery, limit int) ([]domain.Order, error) {
	return query(s.breakersOf(ctx, tenant).reads, func() ([]domain.Order, error) {
		return s.Store.Orders(ctx, tenant, q, limit)
	})
}

func (s *store) Holds(
	ctx context.Context, tenant domain.Tenant, after ports.Hold, due time.Time, limit int,
) ([]ports.Hold, error) {
	return query(s.breakersOf(ctx, tenant).reads, func() ([]ports.Hold, error) {
		return s.Store.Holds(ctx, tenant, after, due, limit)
	})
}

func (s *store) Events(ctx context.Context, tenant domain.Tenant, after uint64, limit int) ([]domain.Event, error) {
	return query(s.breakersOf(ctx, tenant).reads, func() ([]domain.Event, error) {
		return s.Store.Events(ctx, tenant, after, limit)
	})
}

// Ping also fails while every server has a breaker open, since no commit would reach the store.
func (s *store) Ping(ctx context.Context) error {
	if err := s.Store.Ping(ctx); err != nil {
		return err
	}
	var allOpen error
	for b := range s.breakers.Values() {
		if !b.reads.open.Load() && !b.writes.open.Load() {
			return nil
		}
		allOpen = ErrOpen
	}
	return allOpen
}

func (s *store) Close() error {
	for b := range s.breakers.Values() {
		b.reads.Close()
		b.writes.Close()
	}
	return s.Store.Close()
}
