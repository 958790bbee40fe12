package redis

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	goredis "github.com/redis/go-redis/v9"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/guard"
	"github.com/orderd/orderd/internal/kv"
	"github.com/orderd/orderd/internal/pause"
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
}

func (e *engine) Begin(tenant domain.Tenant, takeTurn bool) kv.Txn {
	return &txn{engine: e, tenant: tenant, token: rand.Text(), takeTurn: takeTurn}
}

func (t *txn) Get(ctx context.Context, keys []kv.Key) ([][]byte, error) {
	for {
		values, err := t.read(ctx, t.keys.of(t.tenant), keys, t.token, t.takeTurn)
		if !errors.Is(err, goredis.Nil) {
			return values, err
		}
		t.takeTurn = true
		if err := pause.For(ctx, turnPoll); err != nil {
			return nil, fmt.Errorf("wait for another instance's commit: %w", err)
		}
	}
}

func (t *txn) Commit(ctx context.Context, expected []byte, writes []kv.Write) ([]byte, error) {
	if err := t.register(ctx, t.tenant, expected == nil); err != nil {
		return nil, err
	}
	names := t.keys.of(t.tenant)
	node, err := t.client.masterOf(ctx, string(names))
	if err != nil {
		return nil, err
	}
	keys, args := commitCall(names, t.token, expected, writes)
	version, err := commitScript.run(ctx, node, keys, args).Text()
	if err != nil {
		return nil, t.explain(ctx, err)
	}
	// The script has given the turn back if the version is the one that these writes hold.
	t.takeTurn = t.takeTurn && version != string(writes[0].Value)
	if err := t.awaitReplicas(ctx, node, names); err != nil {
		return nil, fmt.Errorf("%w: %w", ports.ErrUnknownOutcome, err)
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
	for _, moved := range []string{"MOVED ", "ASK ", "TRYAGAIN ", "READONLY "} {
		if goredis.HasErrorPrefix(err, moved) {
			return fmt.Errorf("%w: %w", guard.ErrLostRace, err)
		}
	}
	return markFull(err)
}

func (t *txn) Close() {
	if t.takeTurn {
		ctx, cancel := context.WithTimeout(context.Background(), leaveTimeout)
		defer cancel()
		leaveScript.run(ctx, t.client, []string{t.keys.of(t.tenant).turns()}, []any{t.token})
	}
}
