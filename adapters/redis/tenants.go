package redis

import (
	"context"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/reserved"
)

const (
	relistInterval = 10 * time.Second
	relistTimeout  = 250 * time.Millisecond
	busyTenants    = 4096
)

// list adds the tenant to the list of tenants. On a Cluster that is on another shard, so a commit cannot write to it.
func (e *engine) list(ctx context.Context, tenant domain.Tenant) error {
	if reserved.Is(tenant) {
		return nil
	}
	return markFull(e.client.SAdd(ctx, e.keys.tenants(), string(tenant)).Err())
}

// relist lists a busy tenant again now and then, in case a failover of another shard lost its entry.
// It is for a commit that has applied, since one that has not may be to a tenant that was deleted.
func (e *engine) relist(ctx context.Context, tenant domain.Tenant) {
	if at, _ := e.listedAt.Get(tenant); time.Since(at) < relistInterval {
		return
	}
	e.listedAt.Add(tenant, time.Now())
	ctx, cancel := context.WithTimeout(ctx, relistTimeout)
	defer cancel()
	_ = e.list(ctx, tenant) // The commit stands, and a later one tries again.
}

// Purge also takes the tenant off the list, and puts it back if a new owner of the name has written meanwhile.
func (s *store) Purge(
	ctx context.Context, tenant domain.Tenant, last domain.DocumentKey, allow func(context.Context) error,
) error {
	if err := s.Store.Purge(ctx, tenant, last, allow); err != nil {
		return err
	}
	e := s.engine
	if err := e.client.SRem(ctx, e.keys.tenants(), string(tenant)).Err(); err != nil {
		return err
	}
	reused, err := e.client.HLen(ctx, e.keys.of(tenant).structure(head)).Result()
	if err != nil || reused == 0 {
		return err
	}
	return e.list(ctx, tenant)
}
