package redis

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	goredis "github.com/redis/go-redis/v9"

	"github.com/orderd/orderd/adapters/kv"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/process/pause"
	"github.com/orderd/orderd/ports"
)

const (
	turnPoll = 500 * time.Microsecond

	// leaveTimeout is short, because a turn that is not given back lapses by itself.
	leaveTimeout = 100 * time.Millisecond
)

// A txn is a [kv.Txn]. Redis keeps nothing for it but its place in the tenant's queue of turns.
type txn struct {
	*engine
	tenant   domain.Tenant
	token    string
	takeTurn bool // whether it is, or may be, in the queue

	// unconfirmed is the history of the master that answered the latest read, if its replicas may lack what that found.
	unconfirmed string
}

func (e *engine) Begin(tenant domain.Tenant, takeTurn bool) kv.Txn {
	return &txn{engine: e, tenant: tenant, token: rand.Text(), takeTurn: takeTurn}
}

func (t *txn) Read(ctx context.Context, query kv.Query) (kv.Reply, error) {
	for {
		reply, err := t.read(ctx, query)
		if !errors.Is(err, goredis.Nil) {
			return reply, err
		}
		t.takeTurn = true
		if err := pause.For(ctx, turnPoll); err != nil {
			return kv.Reply{}, fmt.Errorf("wait for another instance's commit: %w", err)
		}
	}
}

// read fails with [goredis.Nil] while it is another writer's turn. It keeps no connection,
// since writers that hold one while they wait for a second could use the pool up.
func (t *txn) read(ctx context.Context, query kv.Query) (kv.Reply, error) {
	names := t.keys.of(t.tenant)
	s, err := t.keeper.sessionFor(ctx, names)
	if err != nil {
		return kv.Reply{}, err
	}
	defer s.Close()
	reply, err := readRecords(names, query, func(keys []string, args []any) *goredis.Cmd {
		return readInTurnScript.run(ctx, s, append(keys, names.turns()), append(args, t.token, t.takeTurn))
	})
	if err == nil {
		err = s.vet(ctx)
	}
	if err == nil {
		t.unconfirmed, err = s.historyToConfirm(ctx)
	}
	if err != nil && !errors.Is(err, goredis.Nil) {
		t.client.refresh(ctx)
	}
	return reply, markMoved(err)
}

// Confirm waits for the replicas. A replay writes nothing, yet acknowledges an order that they may never have confirmed.
func (t *txn) Confirm(ctx context.Context) error {
	t.leaveQueue()
	if t.unconfirmed == "" {
		return nil
	}
	s, err := t.keeper.sessionFor(ctx, t.keys.of(t.tenant))
	if err != nil {
		return err
	}
	defer s.Close()
	if err := s.confirm(ctx); err != nil {
		return markMoved(err)
	}
	_, history, err := s.standing(ctx)
	if err == nil && history != t.unconfirmed {
		return fmt.Errorf("%w: the Redis master has changed since the read", ports.ErrLostRace)
	}
	return err
}

// Shares is false, because a pipeline that tenants share is slower than a connection for each.
func (*txn) Shares() bool { return false }

func (t *txn) Commit(ctx context.Context, commits []kv.Commit) ([][]byte, error) {
	expected, writes := commits[0].Expected, commits[0].Writes
	if expected == nil {
		if err := t.list(ctx, t.tenant); err != nil {
			return nil, err
		}
	}
	next := string(writes[0].Value)
	names := t.keys.of(t.tenant)
	keys, args := commitCall(names, t.token, expected, writes)
	var version string
	err := t.keeper.runConfirmed(ctx, names, func(server goredis.Scripter) (err error) {
		version, err = commitScript.run(ctx, server, keys, args).Text()
		if err != nil {
			return t.explain(ctx, err)
		}
		// The script has given the turn back if the version is the one that these writes hold.
		t.takeTurn = t.takeTurn && version != next
		return nil
	})
	if err != nil {
		return nil, err
	}
	if version == "" {
		return [][]byte{nil}, nil
	}
	if version == next && next != string(expected) { // The steps of a purge leave the version as it is.
		t.relist(ctx, t.tenant)
	}
	return [][]byte{[]byte(version)}, nil
}

// explain sorts a failed commit. The script checks everything before it writes,
// so an error that the server sent means that nothing was written.
func (t *txn) explain(ctx context.Context, err error) error {
	t.client.refresh(ctx)
	if _, answered := errors.AsType[goredis.Error](err); !answered {
		return fmt.Errorf("%w: %w", ports.ErrUnknownOutcome, err)
	}
	return markMoved(markFull(err))
}

// markMoved asks for a fresh attempt if the server says that the tenant is elsewhere.
func markMoved(err error) error {
	for _, moved := range []string{"MOVED ", "ASK ", "TRYAGAIN ", "READONLY "} {
		if goredis.HasErrorPrefix(err, moved) {
			return fmt.Errorf("%w: %w", ports.ErrLostRace, err)
		}
	}
	return err
}

func (t *txn) Close() { t.leaveQueue() }

func (t *txn) leaveQueue() {
	if t.takeTurn {
		t.takeTurn = false
		ctx, cancel := context.WithTimeout(context.Background(), leaveTimeout)
		defer cancel()
		leaveScript.run(ctx, t.client, []string{t.keys.of(t.tenant).turns()}, []any{t.token})
	}
}
