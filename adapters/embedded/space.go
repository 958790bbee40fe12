package embedded

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/orderd/orderd/adapters/kv"
	"github.com/orderd/orderd/ports"
)

var (
	errClosed   = errors.New("the embedded store is closed")
	errReadOnly = errors.New("the embedded store was opened only for reading")
	errDumping  = errors.New("the embedded store has room again, and will take writes when the dump that is running ends")
)

// A space is a [kv.Space] in Pebble.
//
// Pebble shows a batch to readers before its log is synced, and a power cut
// could then take back what a reader saw. So all reads go through a snapshot
// that moves on only after a sync.
type space struct {
	folder   folder
	access   access // what it was opened with
	writable atomic.Bool

	writer chan struct{} // a mutex that a waiter can give up on; it guards db
	db     *database

	readers   sync.WaitGroup // of snapshots
	snapshots atomic.Int64   // how many those are

	known   knownKeys
	life    context.Context // ends when the space is closed
	endLife context.CancelFunc

	mu     sync.RWMutex
	synced *pebble.Snapshot // nil once closed; replaced only by the writer
}

func openSpace(ctx context.Context, disk vfs.FS, dir string, access access) (*space, error) {
	folder, err := lockFolder(disk, dir)
	if err != nil {
		return nil, err
	}
	db, err := folder.open(ctx, access)
	if err != nil {
		_ = folder.lock.Close()
		return nil, err
	}
	s := &space{folder: folder, access: access, writer: make(chan struct{}, 1), db: db, synced: db.NewSnapshot()}
	s.life, s.endLife = context.WithCancel(context.Background())
	s.writable.Store(access.writes())
	return s, nil
}

func (s *space) View(_ context.Context, read func(kv.View) error) error {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return read(view{snapshot: s.synced, known: &s.known})
}

// Shares is true because the tenants of one batch share its sync, which is most of what a small commit costs.
func (*space) Shares() bool { return true }

func (s *space) Swap(ctx context.Context, swaps []kv.Swap) (guards [][]byte, err error) {
	if err := s.Ping(ctx); err != nil {
		return nil, err
	}
	keys := make([]string, len(swaps))
	for i := range swaps {
		keys[i] = swaps[i].Guard
	}
	err = s.exclusively(ctx, func() (err error) {
		if guards, err = (view{snapshot: s.synced}).Get(ctx, keys); err != nil {
			return err
		}
		var writes []*kv.FlatWrite // Pointers are quicker to sort.
		for i, swap := range swaps {
			if bytes.Equal(guards[i], swap.Expected) {
				guards[i] = swap.Next
				writes = slices.Grow(writes, len(swap.Writes))
				for n := range swap.Writes {
					writes = append(writes, &swap.Writes[n])
				}
			}
		}
		if len(writes) == 0 {
			return nil
		}
		s.noteKeys(writes)
		return s.commit(func(batch *pebble.Batch) error { return fill(batch, writes) })
	})
	return guards, err
}

// noteKeys is for the writer. It has the stored keys read in the background, at the first commit and as the store grows.
func (s *space) noteKeys(writes []*kv.FlatWrite) {
	if s.known.beginRebuild() {
		stored := s.db.NewSnapshot()
		s.readers.Go(func() {
			defer stored.Close()
			s.known.finishRebuild(s.life, stored)
		})
	}
	s.known.add(writes)
}

// fill sorts the writes, because Pebble then finds each one's place from the one before.
func fill(batch *pebble.Batch, writes []*kv.FlatWrite) error {
	slices.SortFunc(writes, func(a, b *kv.FlatWrite) int { return strings.Compare(a.Key, b.Key) })
	var key []byte
	for _, w := range writes {
		key = append(key[:0], w.Key...)
		var err error
		if w.Delete {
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
	if err := s.Ping(ctx); err != nil {
		return err
	}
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

func (s *space) commit(write func(*pebble.Batch) error) error {
	batch := s.db.NewBatch()
	defer batch.Close()
	if err := write(batch); err != nil {
		return err
	}
	if err := s.db.commit(batch); err != nil {
		return fmt.Errorf("%w: %w", ports.ErrUnknownOutcome, err)
	}
	s.publish(s.db.NewSnapshot())
	return nil
}

func (s *space) publish(next *pebble.Snapshot) {
	s.mu.Lock()
	previous := s.synced
	s.synced = next
	s.mu.Unlock()
	_ = previous.Close() // Closing a snapshot does no I/O, and cannot fail.
}

// Snapshot takes its snapshot between commits, when all that Pebble shows is synced.
func (s *space) Snapshot(ctx context.Context, read func(kv.View) error) error {
	var frozen *pebble.Snapshot
	err := s.exclusively(ctx, func() error {
		frozen = s.db.NewSnapshot()
		s.readers.Add(1)
		s.snapshots.Add(1)
		return nil
	})
	if err != nil {
		return err
	}
	defer s.readers.Done()
	defer s.snapshots.Add(-1)
	defer frozen.Close()
	return read(view{snapshot: frozen})
}

// Ping also opens the database for writing, if that was waiting for room.
func (s *space) Ping(ctx context.Context) error {
	if err := s.folder.checkRoom(); err != nil {
		return err
	}
	if s.writable.Load() {
		return nil
	}
	return s.exclusively(ctx, func() error {
		switch {
		case s.writable.Load():
			return nil
		case s.access == readOnly:
			return errReadOnly
		case s.snapshots.Load() > 0:
			return errDumping
		}
		s.reopenForWriting(context.WithoutCancel(ctx))
		return nil
	})
}

// reopenForWriting keeps readers waiting while Pebble replays its log.
func (s *space) reopenForWriting(ctx context.Context) {
	s.mu.Lock()
	defer s.mu.Unlock()
	_ = s.synced.Close()
	_ = s.db.Close() // A read-only database has nothing to lose.
	db, err := s.folder.open(ctx, readWrite)
	if err != nil {
		exit(diskAdvice, err.Error()) // The disk fails although it has room, and no database is left to read.
	}
	s.db = db
	s.synced = db.NewSnapshot()
	s.writable.Store(true)
	slog.InfoContext(ctx, "the embedded store takes writes again")
}

func (s *space) Close() error {
	return s.exclusively(context.Background(), func() error {
		s.endLife()
		s.publish(nil)
		s.readers.Wait()
		return errors.Join(s.db.Close(), s.folder.lock.Close())
	})
}
