package embedded

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/orderd/orderd/internal/kv"
	"github.com/orderd/orderd/ports"
)

// maxReserve is the free space below which commits are refused. Pebble cannot
// survive a commit that meets a full disk, and needs room to flush and compact.
const maxReserve = 512 << 20

var errClosed = errors.New("the embedded store is closed")

// A space is a [kv.FlatStore] in Pebble.
//
// Pebble shows a batch to readers before its log is synced, and a power cut
// could then take back what a reader saw. So all reads go through a snapshot
// that moves on only after a sync.
type space struct {
	db  *pebble.DB
	fs  vfs.FS
	dir string

	writer  chan struct{} // a mutex that a waiter can give up on
	readers sync.WaitGroup

	mu     sync.RWMutex
	synced *pebble.Snapshot // nil once closed; replaced only by the writer
}

func newSpace(db *pebble.DB, fs vfs.FS, dir string) *space {
	return &space{db: db, fs: fs, dir: dir, writer: make(chan struct{}, 1), synced: db.NewSnapshot()}
}

func (s *space) Get(ctx context.Context, keys []string) ([][]byte, error) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return view{s.synced}.Get(ctx, keys)
}

func (s *space) Scan(ctx context.Context, r kv.Range) ([]kv.Entry, error) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return view{s.synced}.Scan(ctx, r)
}

func (s *space) Swap(ctx context.Context, guard string, expected []byte, writes []kv.FlatWrite) (applied bool, found []byte, err error) {
	if err := s.Ping(ctx); err != nil {
		return false, nil, err
	}
	err = s.exclusively(ctx, func() error {
		values, err := view{s.synced}.Get(ctx, []string{guard})
		if err != nil {
			return err
		}
		if found = values[0]; !bytes.Equal(found, expected) {
			return nil
		}
		applied = true
		return s.commit(func(batch *pebble.Batch) error { return fill(batch, writes) })
	})
	return applied && err == nil, found, err
}

func fill(batch *pebble.Batch, writes []kv.FlatWrite) error {
	var key []byte
	for _, w := range writes {
		var err error
		if key = append(key[:0], w.Key...); w.Delete {
			err = batch.Delete(key, nil)
		} else {
			err = batch.Set(key, w.Value, nil)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *space) Clear(ctx context.Context, from, to string) error {
	return s.exclusively(ctx, func() error {
		return s.commit(func(batch *pebble.Batch) error { return batch.DeleteRange([]byte(from), []byte(to), nil) })
	})
}

func (s *space) exclusively(ctx context.Context, work func() error) error {
	select {
	case s.writer <- struct{}{}:
		defer func() { <-s.writer }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if s.synced == nil {
		return errClosed
	}
	return work()
}

func (s *space) commit(fill func(*pebble.Batch) error) error {
	batch := s.db.NewBatch()
	defer batch.Close()
	if err := fill(batch); err != nil {
		return err
	}
	if err := batch.Commit(pebble.Sync); err != nil {
		return fmt.Errorf("%w: %w", ports.ErrUnknownOutcome, err)
	}
	s.show(s.db.NewSnapshot())
	return nil
}

func (s *space) show(next *pebble.Snapshot) {
	s.mu.Lock()
	previous := s.synced
	s.synced = next
	s.mu.Unlock()
	_ = previous.Close() // Closing a snapshot does no I/O, and cannot fail.
}

// Snapshot takes its snapshot between commits, when all that Pebble shows is synced.
func (s *space) Snapshot(ctx context.Context, read func(kv.FlatSource) error) error {
	var frozen *pebble.Snapshot
	if err := s.exclusively(ctx, func() error {
		frozen = s.db.NewSnapshot()
		s.readers.Add(1)
		return nil
	}); err != nil {
		return err
	}
	defer s.readers.Done()
	defer frozen.Close()
	return read(view{frozen})
}

func (s *space) Ping(context.Context) error {
	// A file system that cannot say how full it is gets the benefit of the doubt.
	usage, err := s.fs.GetDiskUsage(s.dir)
	if reserve := min(maxReserve, usage.TotalBytes/4); err == nil && usage.AvailBytes < reserve {
		return fmt.Errorf("%w: its disk has %d MiB free and orderd keeps %d MiB in hand: free some space", ports.ErrFull, usage.AvailBytes>>20, reserve>>20)
	}
	return nil
}

func (s *space) Close() error {
	return s.exclusively(context.Background(), func() error {
		s.show(nil)
		s.readers.Wait()
		return s.db.Close()
	})
}
