// Package redlock is a [ports.Lock] that a majority of independent Redis servers
// grant. redsync does the algorithm. This package adds fairness between
// instances, a watchdog, and a quorum that does not wait for a failing node.
package redlock

import (
	"context"
	"fmt"
	"time"

	"github.com/go-redsync/redsync/v4"
	redsyncredis "github.com/go-redsync/redsync/v4/redis"
	lru "github.com/hashicorp/golang-lru/v2"
	goredis "github.com/redis/go-redis/v9"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/process/metrics"
	"github.com/orderd/orderd/internal/process/pause"
	"github.com/orderd/orderd/ports"
)

var label = metrics.Label("lock", "redlock")

// rememberedTenants bounds what idle tenants leave behind. A forgotten tenant costs only some fairness.
const rememberedTenants = 4096

type lock struct {
	nodes   nodeSet
	prefix  string
	ttl     time.Duration
	tenants *lru.Cache[domain.Tenant, *tenantLock]
}

// Open connects to the nodes, of which a majority must be up. A tenant's key is the prefix and its name.
func Open(ctx context.Context, options []*goredis.Options, prefix string, ttl time.Duration) (ports.Lock, error) {
	nodes, err := connect(ctx, options, prefix) // No tenant has the empty name, so this key is free.
	if err != nil {
		return nil, err
	}
	tenants, _ := lru.New[domain.Tenant, *tenantLock](rememberedTenants) // It fails only for a size below 1.
	return &lock{nodes: nodes, prefix: prefix, ttl: ttl, tenants: tenants}, nil
}

func (l *lock) Acquire(ctx context.Context, tenant domain.Tenant) (context.Context, func(), error) {
	state := l.lockOf(tenant)
	start := time.Now()
	mutex, err := l.acquire(ctx, state)
	metrics.Since(ctx, metrics.LockWait, start, label)
	if err != nil {
		return nil, nil, fmt.Errorf("take the RedLock: %w", err)
	}
	held, end := context.WithCancelCause(context.Background())
	go keepRenewing(held, mutex, l.ttl, end)
	return held, func() {
		end(nil)
		_, _ = mutex.Unlock() // Each node's call has its own timeout, and a key that stays will lapse.
		state.released = time.Now()
	}, nil
}

func (l *lock) lockOf(tenant domain.Tenant) *tenantLock {
	state, known := l.tenants.Get(tenant)
	if !known {
		state = newTenantLock(l.prefix+string(tenant), len(l.nodes))
		l.tenants.Add(tenant, state)
	}
	return state
}

// acquire polls for as long as ctx allows. redsync's own loop would give up
// before a dead holder's lock lapses, and would not give up without a quorum.
func (l *lock) acquire(ctx context.Context, state *tenantLock) (*redsync.Mutex, error) {
	if err := state.yieldToRivals(ctx); err != nil {
		return nil, err
	}
	for {
		mutex, votes := l.newMutex(state)
		start := time.Now()
		if mutex.TryLock() == nil {
			state.won(start)
			return mutex, nil
		}
		if err := l.nodes.checkQuorum(failuresOf(votes)); err != nil {
			return nil, err
		}
		state.lost = time.Now()
		if err := pause.About(ctx, pollInterval); err != nil {
			return nil, fmt.Errorf("another instance holds it: %w", err)
		}
	}
}

// newMutex returns a mutex for one attempt.
func (l *lock) newMutex(state *tenantLock) (*redsync.Mutex, []*vote) {
	votes := make([]*vote, len(l.nodes))
	pools := make([]redsyncredis.Pool, len(l.nodes))
	for i, node := range l.nodes {
		votes[i] = &vote{node: node, backlog: &state.backlogs[i]}
		pools[i] = votes[i]
	}
	return redsync.New(pools...).NewMutex(state.key, redsync.WithExpiry(l.ttl), redsync.WithFailFast(true)), votes
}

func (l *lock) Ping(ctx context.Context) error { return l.nodes.ping(ctx) }

func (l *lock) Close() error { return l.nodes.close() }
