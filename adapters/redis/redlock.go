package redis

import (
	"cmp"
	"context"
	"crypto/tls"
	"fmt"
	"sync"
	"time"

	"github.com/go-redsync/redsync/v4"
	redsyncredis "github.com/go-redsync/redsync/v4/redis"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/metrics"
	"github.com/orderd/orderd/internal/namespace"
	"github.com/orderd/orderd/internal/pause"
	"github.com/orderd/orderd/ports"
)

// RedLockConfig says how to reach the nodes of a RedLock.
type RedLockConfig struct {
	// Nodes are the URLs of independent servers, with any passwords. Five survive
	// the loss of two. One is the plain SETNX lock.
	Nodes []string
	// Namespace is the first part of every key. The default is "orderd".
	Namespace string
	// TTL is how long a dead holder keeps a lock: at least 100 ms, and 3 s by default.
	TTL time.Duration
	// TLS, if not nil, is used for every node.
	TLS *tls.Config
}

const (
	redlockDefaultTTL = 3 * time.Second
	redlockMinTTL     = 100 * time.Millisecond
)

var redlockLabel = metrics.Label("lock", "redlock")

type redlock struct {
	nodes  quorumNodes
	prefix string
	ttl    time.Duration
	seats  sync.Map // domain.Tenant to *redlockSeat
}

// OpenRedLock returns a lock that a majority of the nodes grant. Only a majority need be up.
func OpenRedLock(ctx context.Context, config RedLockConfig) (ports.Lock, error) {
	name, err := namespace.Clean(config.Namespace)
	if err != nil {
		return nil, err
	}
	ttl := cmp.Or(config.TTL, redlockDefaultTTL)
	if ttl < redlockMinTTL {
		return nil, fmt.Errorf("the lock's TTL must be at least %v, and is %v", redlockMinTTL, ttl)
	}
	prefix := name + ":lock:"
	nodes, err := quorumConnect(ctx, config, prefix) // No tenant has the empty name, so this key is free.
	if err != nil {
		return nil, err
	}
	return &redlock{nodes: nodes, prefix: prefix, ttl: ttl}, nil
}

func (l *redlock) Hold(ctx context.Context, tenant domain.Tenant, work func(context.Context) error) error {
	seat := l.seatOf(tenant)
	start := time.Now()
	mutex, err := l.acquire(ctx, seat)
	metrics.Since(ctx, metrics.LockWait, start, redlockLabel)
	if err != nil {
		return fmt.Errorf("take the RedLock: %w", err)
	}
	defer func() {
		_, _ = mutex.Unlock() // Each node's call has its own timeout, and a key that stays will lapse.
		seat.released = time.Now()
	}()
	return watchdogRun(ctx, mutex, l.ttl, work)
}

func (l *redlock) seatOf(tenant domain.Tenant) *redlockSeat {
	seat, ok := l.seats.Load(tenant)
	if !ok {
		seat, _ = l.seats.LoadOrStore(tenant, redlockNewSeat(l.prefix+string(tenant), len(l.nodes)))
	}
	return seat.(*redlockSeat)
}

// acquire polls for as long as ctx allows. redsync's own loop would give up
// before a dead holder's lock lapses, and would not give up without a quorum.
func (l *redlock) acquire(ctx context.Context, seat *redlockSeat) (*redsync.Mutex, error) {
	if err := seat.standBack(ctx); err != nil {
		return nil, err
	}
	for {
		mutex, votes := l.newMutex(seat)
		start := time.Now()
		if mutex.TryLock() == nil {
			seat.won(start)
			return mutex, nil
		}
		if err := l.nodes.lacking(quorumFailures(votes)); err != nil {
			return nil, err
		}
		seat.lost = time.Now()
		if err := pause.About(ctx, redlockPoll); err != nil {
			return nil, fmt.Errorf("another instance holds it: %w", err)
		}
	}
}

// newMutex returns a mutex for one attempt.
func (l *redlock) newMutex(seat *redlockSeat) (*redsync.Mutex, []*quorumVote) {
	votes := make([]*quorumVote, len(l.nodes))
	pools := make([]redsyncredis.Pool, len(l.nodes))
	for i, node := range l.nodes {
		votes[i] = &quorumVote{node: node, backlog: &seat.backlogs[i]}
		pools[i] = votes[i]
	}
	return redsync.New(pools...).NewMutex(seat.key, redsync.WithExpiry(l.ttl), redsync.WithFailFast(true)), votes
}

func (l *redlock) Ping(ctx context.Context) error { return l.nodes.ping(ctx) }

func (l *redlock) Close() error { return l.nodes.close() }
