package redis

import (
	"context"

	"github.com/orderd/orderd/domain"
)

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
	return e.register(ctx, tenant, true)
}

// ShardOf returns a name that no tenant has, and that is the same for all tenants of one master.
func (s *store) ShardOf(ctx context.Context, tenant domain.Tenant) domain.Tenant {
	e := s.engine
	node, err := e.client.masterOf(ctx, string(e.keys.of(tenant)))
	if err != nil {
		return probeName(0)
	}
	if name := e.shardNames.Get(node); name != "" {
		if still, _ := e.client.masterOf(ctx, string(e.keys.of(name))); still == node {
			return name
		}
	}
	for i := range probeNames {
		if found, _ := e.client.masterOf(ctx, string(e.keys.of(probeName(i)))); found == node {
			e.shardNames.Set(node, probeName(i))
			return probeName(i)
		}
	}
	return probeName(0)
}
