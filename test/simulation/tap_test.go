package simulation

import (
	"context"
	"slices"

	"github.com/orderd/orderd/adapters/kv"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/reserved"
)

// A writeSet is one tenant's part of a [kv.Txn.Commit].
type writeSet struct {
	expected []byte
	writes   []kv.Write
}

// version returns the version that the commit stores.
func (c writeSet) version() []byte { return c.writes[0].Value }

// guessed reports whether the commit was decided on what its instance remembered.
func (c writeSet) guessed() bool {
	return slices.ContainsFunc(c.writes, func(w kv.Write) bool { return w.MustBeNew })
}

type (
	reader    func(context.Context, kv.Query) (kv.Reply, error)
	committer func(context.Context, writeSet) ([]byte, error)
)

// A tap is an engine whose reads and commits pass through functions, each of which
// may be nil. The network and every planted bug are taps.
type tap struct {
	kv.Engine
	read   func(ctx context.Context, query kv.Query, next reader) (kv.Reply, error)
	commit func(ctx context.Context, c writeSet, next committer) ([]byte, error)
}

func (t tap) over(engine kv.Engine) kv.Engine {
	t.Engine = engine
	return t
}

func (t tap) Read(ctx context.Context, tenant domain.Tenant, query kv.Query) (kv.Reply, error) {
	return t.readBy(ctx, query, func(ctx context.Context, query kv.Query) (kv.Reply, error) {
		return t.Engine.Read(ctx, tenant, query)
	})
}

func (t tap) readBy(ctx context.Context, query kv.Query, next reader) (kv.Reply, error) {
	if t.read == nil {
		return next(ctx, query)
	}
	return t.read(ctx, query, next)
}

func (t tap) Begin(tenant domain.Tenant, takeTurn bool) kv.Txn {
	if reserved.Is(tenant) {
		return t.Engine.Begin(tenant, takeTurn)
	}
	return tappedTxn{t.Engine.Begin(tenant, takeTurn), t}
}

type tappedTxn struct {
	kv.Txn
	tap tap
}

func (t tappedTxn) Read(ctx context.Context, query kv.Query) (kv.Reply, error) {
	return t.tap.readBy(ctx, query, t.Txn.Read)
}

func (t tappedTxn) Commit(ctx context.Context, commits []kv.Commit) ([][]byte, error) {
	c := writeSet{commits[0].Expected, commits[0].Writes}
	send := func(ctx context.Context, c writeSet) ([]byte, error) {
		versions, err := t.Txn.Commit(ctx, []kv.Commit{{Tenant: commits[0].Tenant, Expected: c.expected, Writes: c.writes}})
		if err != nil {
			return nil, err
		}
		return versions[0], nil
	}
	pass := t.tap.commit
	if pass == nil {
		pass = func(ctx context.Context, c writeSet, next committer) ([]byte, error) { return next(ctx, c) }
	}
	version, err := pass(ctx, c, send)
	return [][]byte{version}, err
}
