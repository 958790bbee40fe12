package simulation

import (
	"context"
	"slices"

	"github.com/orderd/orderd/adapters/kv"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/reserved"
)

// versionOf returns the version that a commit stores.
func versionOf(c kv.Commit) []byte { return c.Writes[0].Value }

// isGuessed reports whether a commit takes it on trust that its new records are new.
func isGuessed(c kv.Commit) bool {
	return slices.ContainsFunc(c.Writes, func(w kv.Write) bool { return w.MustBeNew })
}

type (
	reader    func(context.Context, kv.Query) (kv.Reply, error)
	exchanger func(context.Context, []kv.Commit) ([][]byte, error)
	committer func(context.Context, kv.Commit) ([]byte, error)
)

// A tap is an engine whose calls pass through functions, each of which may be nil. The network and every planted bug are taps.
type tap struct {
	kv.Engine
	read     func(ctx context.Context, tenant domain.Tenant, query kv.Query, next reader) (kv.Reply, error)
	exchange func(ctx context.Context, commits []kv.Commit, next exchanger) ([][]byte, error)

	// agenda takes the place of exchange for the tenants that are no shop.
	agenda func(ctx context.Context, commits []kv.Commit, next exchanger) ([][]byte, error)
}

// onEach returns a tap that takes an exchange apart, which only the store's side of the network may do.
func onEach(commit func(ctx context.Context, c kv.Commit, next committer) ([]byte, error)) tap {
	return tap{exchange: func(ctx context.Context, commits []kv.Commit, next exchanger) (versions [][]byte, _ error) {
		alone := func(ctx context.Context, c kv.Commit) ([]byte, error) {
			versions, err := next(ctx, []kv.Commit{c})
			return versions[0], err
		}
		for _, c := range commits {
			version, err := commit(ctx, c, alone)
			if err != nil {
				return nil, err
			}
			versions = append(versions, version)
		}
		return versions, nil
	}}
}

func (t tap) over(engine kv.Engine) kv.Engine {
	t.Engine = engine
	return t
}

func (t tap) Read(ctx context.Context, tenant domain.Tenant, query kv.Query) (kv.Reply, error) {
	return t.readBy(ctx, tenant, query, func(ctx context.Context, query kv.Query) (kv.Reply, error) {
		return t.Engine.Read(ctx, tenant, query)
	})
}

func (t tap) readBy(ctx context.Context, tenant domain.Tenant, query kv.Query, next reader) (kv.Reply, error) {
	if t.read == nil || reserved.Is(tenant) {
		return next(ctx, query)
	}
	return t.read(ctx, tenant, query, next)
}

func (t tap) Begin(tenant domain.Tenant, takeTurn bool) kv.Txn {
	return tappedTxn{t.Engine.Begin(tenant, takeTurn), t, tenant}
}

type tappedTxn struct {
	kv.Txn
	tap    tap
	tenant domain.Tenant
}

func (t tappedTxn) Read(ctx context.Context, query kv.Query) (kv.Reply, error) {
	return t.tap.readBy(ctx, t.tenant, query, t.Txn.Read)
}

// Shares keeps the agenda out of the shops' exchanges, since its own are not parked.
func (t tappedTxn) Shares() bool { return !reserved.Is(t.tenant) }

func (t tappedTxn) Commit(ctx context.Context, commits []kv.Commit) ([][]byte, error) {
	pass := t.tap.exchange
	if reserved.Is(t.tenant) {
		pass = t.tap.agenda
	}
	if pass == nil {
		return t.Txn.Commit(ctx, commits)
	}
	return pass(ctx, commits, t.Txn.Commit)
}
