package kv

import (
	"context"
	"slices"

	"github.com/orderd/orderd/domain"
)

type flatTxn struct {
	engine flatEngine
	tenant domain.Tenant
}

func (t flatTxn) Read(ctx context.Context, query Query) (Reply, error) {
	return t.engine.Read(ctx, t.tenant, query)
}

func (t flatTxn) Commit(ctx context.Context, commits []Commit) ([][]byte, error) {
	versions := make([][]byte, len(commits))
	swaps := make([]Swap, 0, len(commits))
	places := make([]int, 0, len(commits)) // of each swap among the commits
	for i, c := range commits {
		version, taken, err := t.anyTaken(ctx, c)
		switch {
		case err != nil:
			return nil, err
		case taken:
			versions[i] = version
		default:
			swaps = append(swaps, swapFor(c))
			places = append(places, i)
		}
	}
	if len(swaps) == 0 {
		return versions, nil
	}
	swapped, err := t.engine.store.Swap(ctx, swaps)
	if err != nil {
		return nil, err
	}
	for n, i := range places {
		versions[i] = swapped[n]
	}
	return versions, nil
}

func swapFor(c Commit) Swap {
	writes := make([]FlatWrite, len(c.Writes))
	for i, w := range c.Writes {
		writes[i] = FlatWrite{Key: flatKey(c.Tenant, w.Key), Value: w.Value, Delete: w.Delete}
	}
	return Swap{Guard: writes[0].Key, Expected: c.Expected, Next: writes[0].Value, Writes: writes}
}

// anyTaken reports whether an entry that must be new exists, and if so the version. Reading
// before the swap is enough, since no entry comes or goes without the version moving.
func (t flatTxn) anyTaken(ctx context.Context, c Commit) (version []byte, taken bool, err error) {
	var keys []Key
	for i := range c.Writes {
		if c.Writes[i].MustBeNew {
			keys = append(keys, c.Writes[i].Key)
		}
	}
	if len(keys) == 0 {
		return nil, false, nil
	}
	reply, err := t.engine.Read(ctx, c.Tenant, Query{Keys: keys})
	if err != nil || !slices.ContainsFunc(reply.Values, func(value []byte) bool { return value != nil }) {
		return nil, false, err
	}
	// Read afterwards, the version is that of a first copy of this commit, if that is what took the entry.
	version, err = storedVersion(ctx, t.engine, c.Tenant)
	return version, true, err
}

func (t flatTxn) Shares() bool { return t.engine.store.Shares() }

// Confirm has nothing to wait for, since a space shows only what is durable.
func (flatTxn) Confirm(context.Context) error { return nil }

func (flatTxn) Close() {}
