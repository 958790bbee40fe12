package simulation

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"sync"
	"testing"

	"github.com/orderd/orderd/adapters/kv"
)

// A bug makes a tap for each instance, which it plants on one side of the network. The zero bug is none.
type bug struct {
	name                string
	inStore, inInstance func() tap
}

func (b bug) plant(engine kv.Engine, network tap) kv.Engine {
	if b.inStore != nil {
		engine = b.inStore().over(engine)
	}
	engine = network.over(engine)
	if b.inInstance != nil {
		engine = b.inInstance().over(engine)
	}
	return engine
}

var bugs = []bug{
	{name: "a stale cached item", inInstance: staleCache(kv.Items)},
	{name: "a guess on stale items", inStore: trustMemory},
	{name: "a stale cached order", inInstance: staleCache(kv.Orders)},
	{name: "a stale cached index", inInstance: staleCache(kv.Documents)},
	{name: "a skipped check that an order is new", inStore: assumeNew(kv.Orders)},
	{name: "a skipped check that a key is new", inStore: assumeNew(kv.Receipts)},
	{name: "a re-sent writeSet applied twice", inStore: applyCopies},
	{name: "a re-sent writeSet taken for a lost race", inStore: disownCopies},
	{name: "no guard", inStore: ignoreGuard},
	{name: "a lost race taken for a commit", inInstance: assumeApplied},
	{name: "a lost reply taken for a refusal", inInstance: assumeRefused},
	{name: "a commit without its tallies", inStore: omit(kv.Tallies)},
	{name: "a commit without its index by customer", inStore: omit(kv.ByCustomer)},
}

func TestPlantedBugsAreCaught(t *testing.T) {
	const seeds = 500
	for _, b := range bugs {
		t.Run(b.name, func(t *testing.T) {
			for seed := range uint64(seeds) {
				if v := simulate(t, scenario{seed: seed, bug: b}); v.failure != "" {
					t.Logf("seed %d, %.300s", seed, v.failure)
					return
				}
			}
			t.Errorf("%d seeds passed", seeds)
		})
	}
}

// staleCache answers a lane's reads of a table with what the instance last committed, whoever has written since.
func staleCache(table kv.Table) func() tap {
	return func() tap {
		var cache sync.Map
		read := func(ctx context.Context, query kv.Query, next reader) (kv.Reply, error) {
			found, err := next(ctx, query)
			for n := range found.Values {
				if value, ok := cache.Load(query.Keys[n]); ok && requestOf(ctx) == nil {
					found.Values[n] = value.([]byte)
				}
			}
			return found, err
		}
		return tap{read: read, commit: func(ctx context.Context, c writeSet, next committer) ([]byte, error) {
			version, err := next(ctx, c)
			for _, w := range c.writes {
				if w.Table == table && bytes.Equal(version, c.version()) {
					cache.Store(w.Key, bytes.Clone(w.Value))
				}
			}
			return version, err
		}}
	}
}

// assumeNew takes a guess's word that its entries of a table do not exist yet.
func assumeNew(table kv.Table) func() tap {
	return func() tap {
		return tap{commit: func(ctx context.Context, c writeSet, next committer) ([]byte, error) {
			c.writes = slices.Clone(c.writes)
			for n, w := range c.writes {
				c.writes[n].MustBeNew = w.MustBeNew && w.Table != table
			}
			return next(ctx, c)
		}}
	}
}

// trustMemory applies a commit that was decided on remembered items, even if a rival has committed since.
func trustMemory() tap {
	return tap{commit: func(ctx context.Context, c writeSet, next committer) ([]byte, error) {
		if c.guessed() {
			return force(ctx, c, next)
		}
		return next(ctx, c)
	}}
}

// onCopies treats the copies of a commit that has been applied in a way of its own.
func onCopies(treat func(ctx context.Context, c writeSet, next committer) ([]byte, error)) tap {
	applied := map[string]bool{}
	return tap{commit: func(ctx context.Context, c writeSet, next committer) ([]byte, error) {
		if applied[string(c.version())] {
			return treat(ctx, c, next)
		}
		version, err := next(ctx, c)
		applied[string(c.version())] = bytes.Equal(version, c.version())
		return version, err
	}}
}

func applyCopies() tap { return onCopies(force) }

// disownCopies answers with a version that lacks the commit's ID.
func disownCopies() tap {
	return onCopies(func(ctx context.Context, c writeSet, next committer) ([]byte, error) {
		version, err := next(ctx, c)
		if bytes.Equal(version, c.version()) {
			return nil, err
		}
		return version, err
	})
}

func ignoreGuard() tap { return tap{commit: force} }

// force applies a commit on top of whatever version is stored.
func force(ctx context.Context, c writeSet, next committer) ([]byte, error) {
	version, err := next(ctx, c)
	if err != nil || bytes.Equal(version, c.version()) {
		return version, err
	}
	c.expected = version
	return next(ctx, c)
}

func assumeApplied() tap {
	return tap{commit: func(ctx context.Context, c writeSet, next committer) ([]byte, error) {
		_, err := next(ctx, c)
		return c.version(), err
	}}
}

func assumeRefused() tap {
	return tap{commit: func(ctx context.Context, c writeSet, next committer) ([]byte, error) {
		version, err := next(ctx, c)
		if errors.Is(err, errNoReply) {
			return nil, errRefused
		}
		return version, err
	}}
}

func omit(table kv.Table) func() tap {
	return func() tap {
		return tap{commit: func(ctx context.Context, c writeSet, next committer) ([]byte, error) {
			c.writes = slices.DeleteFunc(slices.Clone(c.writes), func(w kv.Write) bool { return w.Table == table })
			return next(ctx, c)
		}}
	}
}
