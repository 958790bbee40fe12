package etcd

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"go.etcd.io/etcd/api/v3/v3rpc/rpctypes"
	clientv3 "go.etcd.io/etcd/client/v3"

	"github.com/orderd/orderd/adapters/kv"
	"github.com/orderd/orderd/ports"
)

// A space is a [kv.Space] under one prefix.
type space struct {
	*cluster
	prefix string
}

// compactionRetries is small, because a read lasts milliseconds and compactions come minutes apart.
const compactionRetries = 2

// View reads at the newest revision, and starts again if that is compacted away between two requests.
func (s space) View(_ context.Context, read func(kv.View) error) error {
	for retries := 0; ; retries++ {
		err := read(&view{space: s})
		if !errors.Is(err, rpctypes.ErrCompacted) || retries == compactionRetries {
			return err
		}
	}
}

func (s space) Snapshot(ctx context.Context, read func(kv.View) error) error {
	v := &view{space: s}
	if _, err := v.read(ctx, v.get("")); err != nil { // This fixes the revision.
		return err
	}
	err := read(v)
	if v.compacted.Load() {
		return fmt.Errorf("etcd has compacted revision %d: try again, or have it keep more history: %w",
			v.revision, ports.ErrChanged)
	}
	return err
}

// Shares is false because one commit can take all the room that a Txn has.
func (space) Shares() bool { return false }

func (s space) Swap(ctx context.Context, swaps []kv.Swap) ([][]byte, error) {
	swap := swaps[0]
	guard := s.prefix + swap.Guard
	unchanged := clientv3.Compare(clientv3.Value(guard), "=", string(swap.Expected))
	if swap.Expected == nil {
		unchanged = clientv3.Compare(clientv3.CreateRevision(guard), "=", 0)
	}
	ops := make([]clientv3.Op, len(swap.Writes))
	for i, w := range swap.Writes {
		if w.Delete {
			ops[i] = clientv3.OpDelete(s.prefix + w.Key)
		} else {
			ops[i] = clientv3.OpPut(s.prefix+w.Key, string(w.Value))
		}
	}
	reply, err := s.current.Load().Txn(ctx).If(unchanged).Then(nest(ops)...).Else(clientv3.OpGet(guard)).Commit()
	switch {
	case err != nil:
		// Even NOSPACE can be the answer to a Txn that was applied.
		return nil, fmt.Errorf("%w: %w", ports.ErrUnknownOutcome, explain(err))
	case reply.Succeeded:
		return [][]byte{swap.Next}, nil
	}
	return [][]byte{valueOf(reply.Responses[0])}, nil
}

func (s space) Clear(ctx context.Context, from, to string) error {
	_, err := s.current.Load().Delete(ctx, s.prefix+from, clientv3.WithRange(s.prefix+to))
	return explain(err)
}

// By default the lengths of the Txns on any path from the root to a leaf may add up to maxTxnOps.
const (
	maxTxnOps = 128
	leafOps   = 96
	branchOps = (maxTxnOps - leafOps) / 2
)

// nest fits up to 24,576 writes into one Txn. It makes the tree shallow and its
// leaves wide, because the server checks every key for duplicates at each level.
// The inner Txns have no compares: one that failed would not stop its siblings.
func nest(ops []clientv3.Op) []clientv3.Op {
	if len(ops) <= maxTxnOps {
		return ops
	}
	leaves := group(ops, leafOps)
	if len(leaves) <= maxTxnOps-leafOps {
		return leaves
	}
	return group(leaves, branchOps)
}

func group(ops []clientv3.Op, size int) []clientv3.Op {
	var txns []clientv3.Op
	for chunk := range slices.Chunk(ops, size) {
		txns = append(txns, clientv3.OpTxn(nil, chunk, nil))
	}
	return txns
}
