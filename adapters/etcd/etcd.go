// Package etcd keeps orders in etcd, and offers etcd's mutex as a lock for other
// stores. A commit is one Txn, guarded by the tenant's version and made while
// holding the tenant's concurrency.Mutex. It works on a server's default limits.
//
// Records live under "<namespace>/d/", and locks under "<namespace>/lock/".
package etcd

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/orderd/orderd/adapters/kv"
	"github.com/orderd/orderd/adapters/lock"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/namespace"
	"github.com/orderd/orderd/ports"
)

// Config says how to reach an etcd cluster.
type Config struct {
	// Endpoints are the members, as host:port or URLs. One is used at a time, and the others stand by.
	Endpoints []string
	// Namespace is the first part of every key. The default is "orderd".
	Namespace string
	// Username and Password are for a cluster with authentication on.
	Username, Password string
	// TLS is nil for plain connections.
	TLS *tls.Config
	// LockTTL is how long a dead holder keeps a lock, rounded up to whole seconds.
	// The default is 3 s, and a server on default settings grants at least 2 s.
	LockTTL time.Duration
}

const openTimeout = 5 * time.Second

// Open returns a store in etcd.
func Open(ctx context.Context, config Config) (ports.Store, error) {
	return openStore(ctx, config, func(ctx context.Context, c *cluster, engine kv.Engine) (ports.Store, error) {
		shared, err := kv.Open(ctx, engine)
		if err != nil {
			return nil, err
		}
		return lock.Wrap(shared, newMutexes(c)), nil
	})
}

// Inspect is [Open] for a caller that only reads. It writes nothing, so it works on an etcd that is
// full, and for a user who may only read the namespace.
func Inspect(ctx context.Context, config Config) (ports.Store, error) {
	return openStore(ctx, config, func(ctx context.Context, _ *cluster, engine kv.Engine) (ports.Store, error) {
		return kv.Inspect(ctx, engine)
	})
}

func openStore(
	ctx context.Context, config Config, open func(context.Context, *cluster, kv.Engine) (ports.Store, error),
) (ports.Store, error) {
	c, err := connect(ctx, config)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, openTimeout)
	defer cancel()
	shared, err := open(ctx, c, kv.Flat(space{c, c.config.Namespace + "/d/"}))
	if err != nil {
		return nil, fmt.Errorf("open namespace %q in etcd: %w", c.config.Namespace, err)
	}
	return store{shared}, nil
}

// OpenLock returns etcd's mutex, for use around another store's commits.
func OpenLock(ctx context.Context, config Config) (ports.Lock, error) {
	c, err := connect(ctx, config)
	if err != nil {
		return nil, err
	}
	return newMutexes(c), nil
}

// clean checks the config and fills its defaults in.
func (c Config) clean() (Config, error) {
	switch {
	case len(c.Endpoints) == 0 || slices.Contains(c.Endpoints, ""):
		return c, errors.New("an etcd endpoint is missing: give each as host:port")
	case slices.ContainsFunc(c.Endpoints, func(e string) bool { return strings.Contains(e, "@") }):
		return c, errors.New("an etcd endpoint cannot hold a user or password: set them apart")
	case c.TLS != nil && slices.ContainsFunc(c.Endpoints, func(e string) bool { return strings.HasPrefix(e, "http://") }):
		return c, errors.New("an http:// etcd endpoint would ignore the TLS settings: use https:// or host:port")
	case (c.Username == "") != (c.Password == ""):
		return c, errors.New("etcd needs both a username and a password, or neither")
	}
	c.Endpoints = slices.Compact(slices.Sorted(slices.Values(c.Endpoints)))
	var nameErr, ttlErr error
	c.Namespace, nameErr = namespace.Clean(c.Namespace)
	c.LockTTL, ttlErr = lock.TTL(c.LockTTL)
	return c, cmp.Or(nameErr, ttlErr)
}

func (c Config) lockPrefix() string { return c.Namespace + "/lock/" }

type store struct{ ports.Store }

// Orders tells the scan where the newest order is, since etcd could only find that out by reading them all.
func (s store) Orders(
	ctx context.Context, tenant domain.Tenant, query ports.OrderQuery, limit int,
) ([]domain.Order, error) {
	found, err := s.Load(ctx, tenant, domain.Keys{})
	if err != nil {
		return nil, err
	}
	if query.Before == 0 || query.Before > found.Feed.Last {
		query.Before = found.Feed.Last + 1
	}
	return s.Store.Orders(ctx, tenant, query, limit)
}
