// Package lock puts a distributed lock, such as RedLock or etcd's mutex, around
// any store's commits. The lock spares rival instances their lost races. Safety
// still rests on the store's own guard, so a holder whose lock has lapsed
// overwrites nothing.
package lock

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/process/fifo"
	"github.com/orderd/orderd/ports"
)

const (
	// DefaultTTL is how long a dead holder keeps a lock, unless a setting says otherwise.
	DefaultTTL = 3 * time.Second

	// MinTTL leaves time to renew a lock.
	MinTTL = 100 * time.Millisecond
)

// TTL returns the TTL to use for a setting that may be 0.
func TTL(ttl time.Duration) (time.Duration, error) {
	ttl = cmp.Or(ttl, DefaultTTL)
	if ttl < MinTTL {
		return 0, fmt.Errorf("the lock's TTL must be at least %v, and is %v", MinTTL, ttl)
	}
	return ttl, nil
}

// Wrap returns a store whose sessions hold l, and that owns both store and l.
// Reads never touch the lock, so they go on while its service is down.
func Wrap(store ports.Store, l ports.Lock) ports.Store { return &locked{Store: store, lock: l} }

type locked struct {
	ports.Store
	lock  ports.Lock
	local fifo.TenantMutex // a lock takes one request for a tenant at a time
}

func (s *locked) Begin(ctx context.Context, tenant domain.Tenant, takeTurn bool) (ports.Session, error) {
	unlock, err := s.local.Lock(ctx, tenant)
	if err != nil {
		return nil, err
	}
	held, release, err := s.lock.Acquire(ctx, tenant)
	if err != nil {
		unlock()
		return nil, err
	}
	letGo := func() {
		release()
		unlock()
	}
	inner, err := s.Store.Begin(ctx, tenant, takeTurn)
	if err != nil {
		letGo()
		return nil, err
	}
	return &session{Session: inner, held: held, letGo: letGo}, nil
}

func (s *locked) Ping(ctx context.Context) error {
	if err := s.Store.Ping(ctx); err != nil {
		return err
	}
	return s.lock.Ping(ctx)
}

// Close closes the lock first, since it may share the store's connection.
func (s *locked) Close() error { return errors.Join(s.lock.Close(), s.Store.Close()) }

type session struct {
	ports.Session
	held  context.Context
	letGo func()
	sent  ports.Version // of the latest proposal
}

// Commit sends nothing new once the lock is known to be lost: another holder would win the race, or lose one to it.
// A proposal that has been sent may be sent again, since that is how its outcome is found out.
func (s *session) Commit(ctx context.Context, proposals []ports.Proposal) []ports.Verdict {
	if s.held.Err() != nil && proposals[0].To != s.sent {
		lost := ports.Verdict{Err: fmt.Errorf("%w: %w", ports.ErrLostRace, context.Cause(s.held))}
		return slices.Repeat([]ports.Verdict{lost}, len(proposals))
	}
	s.sent = proposals[0].To
	return s.Session.Commit(ctx, proposals)
}

func (s *session) Close() {
	s.Session.Close()
	s.letGo()
}
