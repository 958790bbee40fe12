package redis

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	goredis "github.com/redis/go-redis/v9"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/kv"
	"github.com/orderd/orderd/internal/process/pause"
	"github.com/orderd/orderd/internal/storage/guard"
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

	// readConn is the connection of the latest read.
	readConn *session
}

func (e *engine) Begin(tenant domain.Tenant, takeTurn bool) kv.Txn {
	return &txn{engine: e, tenant: tenant, token: rand.Text(), takeTurn: takeTurn}
}

func (t *txn) Read(ctx context.Context, query kv.Query) (kv.Reply, error) {
	if reader, ok := ctx.Value(readerKey{}).(**txn); ok {
		*reader = t
	}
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

// read fails with [goredis.Nil] while it is another writer's turn.
func (t *txn) read(ctx context.Context, query kv.Query) (kv.Reply, error) {
	names := t.keys.of(t.tenant)
	t.releaseReadConn()
	var err error
	if t.readConn, err = t.keeper.sessionFor(ctx, names); err != nil {
		return kv.Reply{}, err
	}
	reply, err := readRecords(names, query, func(keys []string, args []any) *goredis.Cmd {
		return readInTurnScript.run(ctx, t.readConn, append(keys, names.turns()), append(args, t.token, t.takeTurn))
	})
	if err == nil {
		err = t.readConn.vet(ctx)
	}
	if err == nil {
		return reply, nil
	}
	t.releaseReadConn()
	if !errors.Is(err, goredis.Nil) {
		t.client.refresh(ctx)
	}
	return kv.Reply{}, markMoved(err)
}

// confirmRead waits until the replicas have what the latest read found.
func (t *txn) confirmRead(ctx context.Context) error {
	if t.readConn == nil {
		return errors.New("a decision followed a failed read, which no Redis replica can confirm")
	}
	return t.readConn.confirm(ctx)
}

// releaseReadConn comes before any other call, since writers that hold one connection
// while they wait for a second could use the pool up.
func (t *txn) releaseReadConn() {
	if t.readConn != nil {
		_ = t.readConn.Close()
		t.readConn = nil
	}
}

func (t *txn) Commit(ctx context.Context, expected []byte, writes []kv.Write) ([]byte, error) {
	t.releaseReadConn()
	if err := t.register(ctx, t.tenant, expected == nil); err != nil {
		return nil, err
	}
	names := t.keys.of(t.tenant)
	keys, args := commitCall(names, t.token, expected, writes)
	var version string
	err := t.keeper.runConfirmed(ctx, names, func(server goredis.Scripter) (err error) {
		version, err = commitScript.run(ctx, server, keys, args).Text()
		if err != nil {
			return t.explain(ctx, err)
		}
		// The script has given the turn back if the version is the one that these writes hold.
		t.takeTurn = t.takeTurn && version != string(writes[0].Value)
		return nil
	})
	if err != nil {
		return nil, err
	}
	if version == "" {
		return nil, nil
	}
	return []byte(version), nil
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
			return fmt.Errorf("%w: %w", guard.ErrLostRace, err)
		}
	}
	return err
}

func (t *txn) Close() {
	t.releaseReadConn()
	if t.takeTurn {
		ctx, cancel := context.WithTimeout(context.Background(), leaveTimeout)
		defer cancel()
		leaveScript.run(ctx, t.client, []string{t.keys.of(t.tenant).turns()}, []any{t.token})
	}
}
