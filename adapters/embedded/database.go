package embedded

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/cockroachdb/pebble/v2"

	"github.com/orderd/orderd/ports"
)

// flushTimeout bounds the wait for a flush, which Pebble tries for ever on a disk that fails.
const flushTimeout = 10 * time.Second

// A database is one that was found whole. Every batch goes through its commit, and never through Pebble's own.
type database struct {
	*pebble.DB
	*committer // nil if it is read-only
	folder     folder
}

func (f folder) open(ctx context.Context, access access) (*database, error) {
	var db *database
	var err error
	if access.writes() {
		db, err = f.openForWriting(ctx, access)
	} else {
		db, _, err = f.openForReading(ctx, access)
	}
	switch {
	case errors.Is(err, ports.ErrDamaged):
		return nil, err
	case pebble.IsCorruptionError(err):
		return nil, fmt.Errorf("cannot open the data folder %s: %w", f.dir, explain(err))
	case err != nil:
		return nil, fmt.Errorf("cannot open the data folder %s: %w; check its permissions and free space, "+
			"and if a file is missing or damaged, restore a backup", f.dir, err)
	}
	return db, nil
}

func (f folder) openForReading(ctx context.Context, access access) (_ *database, commits uint64, err error) {
	db, err := f.openOrGiveUp(ctx, access)
	if err != nil {
		return nil, 0, err
	}
	commits, err = f.checkWhole(db)
	if err != nil {
		return nil, 0, errors.Join(err, db.Close())
	}
	return &database{DB: db, folder: f}, commits, nil
}

// openForWriting first looks at the store read-only, because Pebble deletes the files that it has no use for.
func (f folder) openForWriting(ctx context.Context, access access) (*database, error) {
	found, err := findStore(f.disk, f.dir)
	if err != nil {
		return nil, err
	}
	var commits uint64
	if found {
		var checked *database
		if checked, commits, err = f.openForReading(ctx, readOnly); err != nil {
			return nil, err
		}
		_ = checked.Close() // A read-only database has nothing to lose.
		// A disk that refuses writes gives an error here. In Pebble's first write, it would end the process.
		if err := f.writeAcknowledged(commits); err != nil {
			return nil, err
		}
	}
	db := &database{folder: f}
	if db.DB, err = f.openOrGiveUp(ctx, access); err != nil {
		return nil, err
	}
	db.committer, err = f.newCommitter(commits)
	if err == nil && commits == 0 {
		err = f.beginCount(db)
	}
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

// Close moves the log into a table, so that a store that was stopped needs nothing from its log.
// If the disk has no room or is too slow for that, the log still has the commits.
func (db *database) Close() error {
	if db.committer == nil {
		return db.DB.Close()
	}
	if db.folder.checkRoom() == nil {
		if flushed, err := db.AsyncFlush(); err == nil {
			select {
			case <-flushed:
			case <-time.After(flushTimeout):
			}
		}
	}
	return errors.Join(db.stopCounting(), db.DB.Close())
}

// openOrGiveUp does not wait for Pebble once that has failed to write a table, which it would try for ever.
// A database that opens after all is closed again.
func (f folder) openOrGiveUp(ctx context.Context, access access) (*pebble.DB, error) {
	type result struct {
		db  *pebble.DB
		err error
	}
	faults := newFaults()
	opened := make(chan result)
	gaveUp := make(chan struct{})
	defer close(gaveUp)
	go func() {
		db, err := pebble.Open(f.dir, f.options(access, faults))
		select {
		case opened <- result{db, err}:
		case <-gaveUp:
			if err == nil {
				_ = db.Close()
			}
		}
	}()
	select {
	case r := <-opened:
		return r.db, r.err
	case err := <-faults.failedWrite:
		return nil, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
