package redis

import (
	"context"
	"errors"
	"strconv"

	goredis "github.com/redis/go-redis/v9"

	"github.com/orderd/orderd/domain"
)

// homeNames is enough hash tags to find a master that has a single slot.
const homeNames = 1 << 18

// probeName returns a name that no tenant can have.
func probeName(i int) domain.Tenant { return domain.Tenant("#" + strconv.Itoa(i)) }

// homeOf returns the first [probeName] whose keys are on the master.
func (s source) homeOf(ctx context.Context, node *goredis.Client) (domain.Tenant, error) {
	for i := range homeNames {
		name := probeName(i)
		found, err := s.client.masterOf(ctx, string(s.keys.of(name)))
		if err != nil || found == node {
			return name, err
		}
	}
	return "", errors.New("a master of the Redis Cluster has lost its slots")
}

// ShardOf remembers each master's home for as long as that stays on it.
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
	name, err := e.homeOf(ctx, node)
	if err != nil {
		return probeName(0)
	}
	e.shardNames.Set(node, name)
	return name
}
