package simulation

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/orderd/orderd/adapters/kv"
	"github.com/orderd/orderd/domain"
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
	{name: "a re-sent commit applied twice", inStore: applyCopies},
	{name: "a re-sent commit taken for a lost race", inStore: disownCopies},
	{name: "no guard", inStore: ignoreGuard},
	{name: "a lost race taken for a commit", inInstance: assumeApplied},
	{name: "a lost reply taken for a refusal", inInstance: assumeRefused},
	{name: "a commit without its tallies", inStore: omit(kv.Tallies)},
	{name: "a commit without its index by customer", inStore: omit(kv.ByCustomer)},
	{name: "a refusal from a stale item", inInstance: confirmUnseen},
	{name: "one tenant's verdict given to another", inInstance: swapVerdicts},
	{name: "one guard for all tenants of an exchange", inStore: guardOnlyTheFirst},
	{name: "one tenant's writes stored under another", inStore: mixTenants},
	{name: "a commit that is not put on the agenda", inStore: loseEntries},
	{name: "retention that forgets what it took off an item", inStore: forgetTrimmed},
	{name: "a jump past the first in line", inInstance: overlookFirstClaim},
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
	return func() tap { return remember(table, func(kv.Query) bool { return true }) }
}

// confirmUnseen answers the read that confirms a decision on remembered records with the version that they belong to.
func confirmUnseen() tap {
	isRemembered := func(key kv.Key) bool { return key.Table == kv.Items || key.Table == kv.Documents }
	return remember(kv.Versions, func(q kv.Query) bool { return !slices.ContainsFunc(q.Keys, isRemembered) })
}

func remember(table kv.Table, answers func(kv.Query) bool) tap {
	type place struct {
		tenant domain.Tenant
		key    kv.Key
	}
	var cache sync.Map
	read := func(ctx context.Context, tenant domain.Tenant, query kv.Query, next reader) (kv.Reply, error) {
		found, err := next(ctx, query)
		for n := range found.Values {
			if value, ok := cache.Load(place{tenant, query.Keys[n]}); ok && requestOf(ctx) == nil && answers(query) {
				found.Values[n] = value.([]byte)
			}
		}
		return found, err
	}
	return tap{read: read, exchange: func(ctx context.Context, commits []kv.Commit, next exchanger) ([][]byte, error) {
		versions, err := next(ctx, commits)
		for n, version := range versions {
			for _, w := range commits[n].Writes {
				if w.Table == table && bytes.Equal(version, versionOf(commits[n])) {
					cache.Store(place{commits[n].Tenant, w.Key}, bytes.Clone(w.Value))
				}
			}
		}
		return versions, err
	}}
}

// overlookFirstClaim hides the first waiting order from each read of a line. The books stay sound, so only the model can tell.
func overlookFirstClaim() tap {
	isWaiter := func(e kv.Entry) bool { return strings.HasPrefix(e.Name, string(domain.ClaimKind)+"/w") }
	return tap{read: func(ctx context.Context, _ domain.Tenant, query kv.Query, next reader) (kv.Reply, error) {
		found, err := next(ctx, query)
		for n, page := range found.Pages {
			if len(page) > 0 && isWaiter(page[0]) {
				found.Pages[n] = page[1:]
			}
		}
		return found, err
	}}
}

// assumeNew takes a guess's word that its entries of a table do not exist yet.
func assumeNew(table kv.Table) func() tap {
	return func() tap {
		return onEach(func(ctx context.Context, c kv.Commit, next committer) ([]byte, error) {
			c.Writes = slices.Clone(c.Writes)
			for n, w := range c.Writes {
				c.Writes[n].MustBeNew = w.MustBeNew && w.Table != table
			}
			return next(ctx, c)
		})
	}
}

// trustMemory applies a commit that was decided on remembered items, even if a rival has committed since.
func trustMemory() tap {
	return onEach(func(ctx context.Context, c kv.Commit, next committer) ([]byte, error) {
		if isGuessed(c) {
			return force(ctx, c, next)
		}
		return next(ctx, c)
	})
}

// onCopies treats the copies of a commit that has been applied in a way of its own.
func onCopies(treat func(ctx context.Context, c kv.Commit, next committer) ([]byte, error)) tap {
	applied := map[string]bool{}
	return onEach(func(ctx context.Context, c kv.Commit, next committer) ([]byte, error) {
		if applied[string(versionOf(c))] {
			return treat(ctx, c, next)
		}
		version, err := next(ctx, c)
		applied[string(versionOf(c))] = bytes.Equal(version, versionOf(c))
		return version, err
	})
}

func applyCopies() tap { return onCopies(force) }

// disownCopies answers with a version that lacks the commit's ID.
func disownCopies() tap {
	return onCopies(func(ctx context.Context, c kv.Commit, next committer) ([]byte, error) {
		version, err := next(ctx, c)
		if bytes.Equal(version, versionOf(c)) {
			return nil, err
		}
		return version, err
	})
}

func ignoreGuard() tap { return onEach(force) }

// force applies a commit on top of whatever version is stored.
func force(ctx context.Context, c kv.Commit, next committer) ([]byte, error) {
	version, err := next(ctx, c)
	if err != nil || bytes.Equal(version, versionOf(c)) {
		return version, err
	}
	c.Expected = version
	return next(ctx, c)
}

func assumeApplied() tap {
	return tap{exchange: func(ctx context.Context, commits []kv.Commit, next exchanger) ([][]byte, error) {
		versions, err := next(ctx, commits)
		for n := range versions {
			versions[n] = versionOf(commits[n])
		}
		return versions, err
	}}
}

func assumeRefused() tap {
	return tap{exchange: func(ctx context.Context, commits []kv.Commit, next exchanger) ([][]byte, error) {
		versions, err := next(ctx, commits)
		if errors.Is(err, errNoReply) {
			return nil, errRefused
		}
		return versions, err
	}}
}

func swapVerdicts() tap {
	return tap{exchange: func(ctx context.Context, commits []kv.Commit, next exchanger) ([][]byte, error) {
		versions, err := next(ctx, commits)
		slices.Reverse(versions)
		return versions, err
	}}
}

func guardOnlyTheFirst() tap {
	return tap{exchange: func(ctx context.Context, commits []kv.Commit, next exchanger) ([][]byte, error) {
		versions, err := next(ctx, commits)
		if err != nil || !bytes.Equal(versions[0], versionOf(commits[0])) {
			return versions, err
		}
		return ignoreGuard().exchange(ctx, commits, next)
	}}
}

// mixTenants stores the items of an exchange's last commit with its first.
func mixTenants() tap {
	return tap{exchange: func(ctx context.Context, commits []kv.Commit, next exchanger) ([][]byte, error) {
		commits = slices.Clone(commits)
		for _, w := range commits[len(commits)-1].Writes {
			if w.Table == kv.Items && len(commits) > 1 {
				commits[0].Writes = append(slices.Clip(commits[0].Writes), w)
			}
		}
		return next(ctx, commits)
	}}
}

func loseEntries() tap {
	return tap{agenda: func(ctx context.Context, commits []kv.Commit, next exchanger) ([][]byte, error) {
		return next(ctx, []kv.Commit{without(kv.Documents, commits[0])})
	}}
}

func forgetTrimmed() tap {
	return onEach(func(ctx context.Context, c kv.Commit, next committer) ([]byte, error) {
		if slices.ContainsFunc(c.Writes, func(w kv.Write) bool { return w.Table == kv.Orders && w.Delete }) {
			c = without(kv.Items, c)
		}
		return next(ctx, c)
	})
}

func omit(table kv.Table) func() tap {
	return func() tap {
		return onEach(func(ctx context.Context, c kv.Commit, next committer) ([]byte, error) {
			return next(ctx, without(table, c))
		})
	}
}

func without(table kv.Table, c kv.Commit) kv.Commit {
	c.Writes = slices.DeleteFunc(slices.Clone(c.Writes), func(w kv.Write) bool { return w.Table == table })
	return c
}
