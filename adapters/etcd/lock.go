package etcd

import (
	"context"
	"errors"
	"fmt"
	"time"

	"go.etcd.io/etcd/api/v3/v3rpc/rpctypes"
	clientv3 "go.etcd.io/etcd/client/v3"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/process/metrics"
	"github.com/orderd/orderd/internal/process/pause"
	"github.com/orderd/orderd/internal/process/syncmap"
	"github.com/orderd/orderd/internal/storage/breaker"
	"github.com/orderd/orderd/ports"
)

// releaseTimeout bounds giving a lock back. Past it, the lock lapses by itself.
const releaseTimeout = 2 * time.Second

// sessionIdleTime is how long a tenant keeps its session after its last commit.
const sessionIdleTime = 10 * time.Second

var (
	lockLabel   = metrics.Label("lock", "etcd")
	errLockLost = errors.New("the etcd lock was lost")
)

// mutexes is a [ports.Lock] that gives each tenant a session of its own. A session must be closed after
// any error, and that way the error costs no other tenant its lock.
type mutexes struct {
	*cluster
	breaker *breaker.Breaker
	tenants syncmap.Map[domain.Tenant, *tenantLock]
}

// A tenantLock is what an instance keeps for one tenant's lock.
type tenantLock struct {
	key     string
	busy    chan struct{} // full from the start of an Acquire until its lock has been given back
	session *session      // nil if there is none; used only while busy
	idle    *time.Timer   // ends the session of a tenant that has stopped writing; likewise
}

func newMutexes(c *cluster) ports.Lock {
	return &mutexes{cluster: c, breaker: breaker.New("etcd_lock", c.canLock)}
}

// canLock lets the breaker close on a full etcd, so that callers learn that it is full.
func (c *cluster) canLock(ctx context.Context) error { return probe(ctx, c.current.Load(), c.config) }

func (l *mutexes) Acquire(ctx context.Context, tenant domain.Tenant) (context.Context, func(), error) {
	if err := ctx.Err(); err != nil {
		return nil, nil, err
	}
	state := l.lockOf(tenant)
	start := time.Now()
	select {
	case state.busy <- struct{}{}:
	case <-ctx.Done():
		return nil, nil, fmt.Errorf("wait for the etcd lock: %w", ctx.Err())
	}
	err := l.acquire(ctx, state)
	metrics.Since(ctx, metrics.LockWait, start, lockLabel)
	if err != nil {
		go l.release(state)
		return nil, nil, fmt.Errorf("take the lock: %w", explain(err))
	}
	held, end := context.WithCancelCause(context.Background())
	stopWatching := context.AfterFunc(state.session.Ctx(), func() { end(errLockLost) })
	return held, func() {
		stopWatching()
		end(nil)
		go l.release(state) // Giving the lock back is a synced write, which the caller need not wait for.
	}, nil
}

func (l *mutexes) lockOf(tenant domain.Tenant) *tenantLock {
	return l.tenants.GetOrMake(tenant, func() *tenantLock {
		// A lock waits for all keys under its name and a slash, which no tenant's name holds.
		return &tenantLock{key: l.config.lockPrefix() + string(tenant), busy: make(chan struct{}, 1)}
	})
}

func (l *mutexes) acquire(ctx context.Context, state *tenantLock) (err error) {
	refusal := l.breaker.Do(func() error {
		err = l.retry(ctx, func(client *clientv3.Client) error { return l.lockVia(ctx, client, state) })
		if err != nil && state.session != nil && state.session.queued && ctx.Err() != nil {
			return nil // etcd answered, and it was a rival who took too long.
		}
		return explain(err)
	})
	if errors.Is(refusal, breaker.ErrOpen) {
		return refusal
	}
	return err
}

// lockVia tries the tenant's session, and then a new one: a lease can lapse unnoticed, as when the process was paused.
func (l *mutexes) lockVia(ctx context.Context, client *clientv3.Client, state *tenantLock) (err error) {
	if state.session != nil && state.session.Ctx().Err() == nil {
		if err := state.session.lock(ctx); err == nil || ctx.Err() != nil {
			return err
		}
	}
	l.endSession(ctx, state)
	if state.session, err = newSession(ctx, client, state.key, l.config.LockTTL); err != nil {
		return err
	}
	return state.session.lock(ctx)
}

func (l *mutexes) release(state *tenantLock) {
	defer func() { <-state.busy }()
	ctx, cancel := context.WithTimeout(context.Background(), releaseTimeout)
	defer cancel()
	if state.session != nil && state.session.unlock(ctx) != nil {
		l.endSession(ctx, state)
	}
	if state.idle == nil {
		state.idle = time.AfterFunc(sessionIdleTime, state.endIdleSession)
	} else {
		state.idle.Reset(sessionIdleTime)
	}
}

// endIdleSession stops renewing the lease, which holds no key and is left to lapse.
func (t *tenantLock) endIdleSession() {
	select {
	case t.busy <- struct{}{}:
		defer func() { <-t.busy }()
	default:
		return
	}
	if t.session != nil {
		t.session.end()
		t.session = nil
	}
}

// endSession revokes the lease, which deletes any key that a failed call has left.
func (l *mutexes) endSession(ctx context.Context, state *tenantLock) {
	if state.session == nil {
		return
	}
	state.session.end()
	lease := state.session.Lease()
	if !l.revoke(ctx, lease) {
		go l.keepRevoking(lease)
	}
	state.session = nil
}

// revoke asks the current member, who may not be the one that granted the lease. It reports whether that settles it.
func (l *mutexes) revoke(ctx context.Context, lease clientv3.LeaseID) bool {
	_, err := l.current.Load().Revoke(ctx, lease)
	return err == nil || errors.Is(err, rpctypes.ErrLeaseNotFound) || errors.Is(err, rpctypes.ErrPermissionDenied)
}

// keepRevoking outlasts an outage. A new leader renews every lease, so the key would block all writers for a TTL more.
func (l *mutexes) keepRevoking(lease clientv3.LeaseID) {
	for pause.For(l.life, probeInterval) == nil {
		ctx, cancel := context.WithTimeout(l.life, releaseTimeout)
		settled := l.revoke(ctx, lease)
		cancel()
		if settled {
			return
		}
	}
}

// Close waits for the locks that are being given back. Idle leases hold no key, and are left to lapse.
func (l *mutexes) Close() error {
	l.breaker.Close()
	ctx, cancel := context.WithTimeout(context.Background(), releaseTimeout)
	defer cancel()
	for state := range l.tenants.Values() {
		select {
		case state.busy <- struct{}{}:
			<-state.busy
		case <-ctx.Done():
		}
	}
	return l.cluster.Close()
}
