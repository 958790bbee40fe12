package redis

import (
	"context"
	"strings"

	goredis "github.com/redis/go-redis/v9"

	"github.com/orderd/orderd/adapters/kv"
)

// probeNames is how many hash tags are tried in search of a Cluster's shards.
const probeNames = 64

// probeVersion is one that no tenant has. It is long because Redis counts a request's bytes as
// memory in use: a server that evicts hovers just under its limit, with room for a tiny write and no order.
var probeVersion = []byte(strings.Repeat("?", 128<<10))

// Ping passes if any master takes writes, since an instance still serves the tenants of a Cluster's other shards.
func (e *engine) Ping(ctx context.Context) error {
	shards, err := e.probeKeys(ctx)
	if err != nil {
		return err
	}
	answers := make(chan error, len(shards))
	for _, t := range shards {
		go func() { answers <- e.probe(ctx, t) }()
	}
	for range shards {
		err = <-answers
		if err == nil {
			break
		}
	}
	return err
}

// probeKeys returns, for each master, keys that it holds and that no tenant can have.
func (e *engine) probeKeys(ctx context.Context) (map[*goredis.Client]tenantKeys, error) {
	shards := make(map[*goredis.Client]tenantKeys)
	for i := range probeNames {
		t := e.keys.of(probeName(i))
		node, err := e.client.masterOf(ctx, string(t))
		if err != nil {
			return nil, err
		}
		shards[node] = t
	}
	return shards, nil
}

// probe sends a commit that adds to every table and cannot apply, so it meets
// each refusal that an order would. It is left out of the metrics of scripts.
func (e *engine) probe(ctx context.Context, t tenantKeys) error {
	tables := []kv.Table{
		kv.Versions, kv.Receipts, kv.Orders, kv.Items, kv.Tallies, kv.Documents, kv.ByCustomer, kv.ByExpiry,
	}
	var writes []kv.Write
	for _, table := range tables {
		writes = append(writes, kv.Write{Key: kv.Key{Table: table}, Value: []byte{0}})
	}
	keys, args := commitCall(t, "", probeVersion, writes)
	err := e.keeper.runConfirmed(ctx, t, func(server goredis.Scripter) error {
		return commitScript.lua.Run(ctx, server, keys, args...).Err()
	})
	if err != nil {
		e.client.refresh(ctx)
	}
	return markFull(err)
}
