package redis

import (
	"context"
	"maps"
	"slices"

	"github.com/orderd/orderd/adapters/kv"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/ports"
)

var versionKey = kv.Key{Table: kv.Versions}

// Snapshot cannot hold Redis still, so it checks afterwards that no version moved.
func (e *engine) Snapshot(ctx context.Context, only domain.Tenant, read func(kv.Source) error) error {
	before, err := e.versions(ctx, only)
	if err != nil {
		return err
	}
	readErr := read(watchful{&walker{source: e.source}, before})
	after, err := e.versions(ctx, only)
	switch {
	case err != nil:
		return err
	case !maps.Equal(before, after):
		return ports.ErrChanged
	}
	return readErr
}

func (e *engine) versions(ctx context.Context, only domain.Tenant) (map[domain.Tenant]string, error) {
	tenants := []domain.Tenant{only}
	if only == "" {
		var err error
		if tenants, err = e.Tenants(ctx); err != nil {
			return nil, err
		}
	}
	versions := make(map[domain.Tenant]string, len(tenants))
	for _, tenant := range tenants {
		reply, err := e.Read(ctx, tenant, kv.Query{Keys: []kv.Key{versionKey}})
		if err != nil {
			return nil, err
		}
		versions[tenant] = string(reply.Values[0])
	}
	return versions, nil
}

// A watchful source ends a snapshot at the first read that finds its tenant changed. An audit would
// otherwise take each new order for a fault, and look all the others up before it learned why.
type watchful struct {
	kv.Source
	versions map[domain.Tenant]string
}

func (w watchful) Read(ctx context.Context, tenant domain.Tenant, query kv.Query) (kv.Reply, error) {
	asked := len(query.Keys)
	query.Keys = append(slices.Clip(query.Keys), versionKey)
	reply, err := w.Source.Read(ctx, tenant, query)
	if err != nil {
		return kv.Reply{}, err
	}
	if before, watched := w.versions[tenant]; watched && string(reply.Values[asked]) != before {
		return kv.Reply{}, ports.ErrChanged
	}
	reply.Values = reply.Values[:asked]
	return reply, nil
}
