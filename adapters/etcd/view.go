package etcd

import (
	"cmp"
	"context"
	"errors"
	"sync/atomic"

	pb "go.etcd.io/etcd/api/v3/etcdserverpb"
	"go.etcd.io/etcd/api/v3/v3rpc/rpctypes"
	clientv3 "go.etcd.io/etcd/client/v3"
	"golang.org/x/sync/errgroup"

	"github.com/orderd/orderd/adapters/kv"
)

const parallelReads = 8

// A view is a [kv.View] that stays at the revision of its first read.
type view struct {
	space     space
	revision  int64 // 0 until then, which etcd takes as the newest
	compacted atomic.Bool
}

// Get does not nest its Txns as a commit does. etcd takes any nested Txn for a
// write, syncs it to the log, and runs it on every member.
func (v *view) Get(ctx context.Context, keys []string) ([][]byte, error) {
	if len(keys) == 0 {
		return nil, ctx.Err()
	}
	values := make([][]byte, len(keys))
	chunkAt := func(start int) error {
		return v.getChunk(ctx, keys[start:min(start+maxTxnOps, len(keys))], values[start:])
	}
	if err := chunkAt(0); err != nil {
		return nil, err
	}
	var rest errgroup.Group
	rest.SetLimit(parallelReads)
	for start := maxTxnOps; start < len(keys); start += maxTxnOps {
		rest.Go(func() error { return chunkAt(start) })
	}
	return values, rest.Wait()
}

func (v *view) getChunk(ctx context.Context, keys []string, values [][]byte) error {
	ops := make([]clientv3.Op, len(keys))
	for i, key := range keys {
		ops[i] = v.get(key)
	}
	replies, err := v.read(ctx, ops...)
	for i, reply := range replies {
		values[i] = valueOf(reply)
	}
	return err
}

func (v *view) Scan(ctx context.Context, r kv.Range) ([]kv.Entry, error) {
	order := clientv3.SortNone
	if r.Reverse {
		order = clientv3.SortDescend
	}
	var entries []kv.Entry
	for _, w := range windows(r) {
		replies, err := v.read(ctx, v.get(w.from, clientv3.WithRange(v.space.prefix+w.to),
			clientv3.WithLimit(int64(r.Limit-len(entries))), clientv3.WithSort(clientv3.SortByKey, order)))
		if err != nil {
			return nil, err
		}
		for _, found := range replies[0].GetResponseRange().Kvs {
			entries = append(entries, kv.Entry{Name: string(found.Key[len(v.space.prefix):]), Value: found.Value})
		}
		if len(entries) == r.Limit {
			break
		}
	}
	return entries, nil
}

func (v *view) get(key string, options ...clientv3.OpOption) clientv3.Op {
	return clientv3.OpGet(v.space.prefix+key, append(options, clientv3.WithRev(v.revision))...)
}

func (v *view) read(ctx context.Context, gets ...clientv3.Op) ([]*pb.ResponseOp, error) {
	var reply *clientv3.TxnResponse
	err := v.space.retry(ctx, func(client *clientv3.Client) (err error) {
		reply, err = client.Txn(ctx).Then(gets...).Commit()
		if errors.Is(err, rpctypes.ErrNoSpace) {
			reply, err = v.readOneByOne(ctx, client, gets)
		}
		return err
	})
	if errors.Is(err, rpctypes.ErrCompacted) {
		v.compacted.Store(true)
	}
	if err != nil {
		return nil, explain(err)
	}
	if v.revision == 0 {
		v.revision = reply.Header.Revision
	}
	return reply.Responses, nil
}

// readOneByOne stands in for a Txn of reads, which etcd 3.4 refuses once it has reached its quota.
func (v *view) readOneByOne(
	ctx context.Context, client *clientv3.Client, gets []clientv3.Op,
) (*clientv3.TxnResponse, error) {
	reply := &clientv3.TxnResponse{}
	for _, get := range gets {
		if v.revision == 0 && reply.Header != nil {
			clientv3.WithRev(reply.Header.Revision)(&get)
		}
		result, err := client.Do(ctx, get)
		if err != nil {
			return nil, err
		}
		found := (*pb.RangeResponse)(result.Get())
		reply.Header = cmp.Or(reply.Header, found.Header)
		response := &pb.ResponseOp_ResponseRange{ResponseRange: found}
		reply.Responses = append(reply.Responses, &pb.ResponseOp{Response: response})
	}
	return reply, nil
}

// valueOf returns nil only for an absent key.
func valueOf(reply *pb.ResponseOp) []byte {
	found := reply.GetResponseRange().Kvs
	switch {
	case len(found) == 0:
		return nil
	case found[0].Value == nil:
		return []byte{}
	default:
		return found[0].Value
	}
}
