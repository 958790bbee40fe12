package embedded

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"strconv"
	"sync"
	"time"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/vfs"
)

const (
	// acknowledgedFile says how many commits a whole store holds. It lies outside Pebble, which takes
	// damage at the end of its log or its manifest for a crash, and carries on without what was there.
	acknowledgedFile = "ACKNOWLEDGED"

	// countSyncPause is how far that file can lag after a power cut. To sync it with each commit would make each wait twice.
	countSyncPause = 100 * time.Millisecond
)

var errBadCount = errors.New("its file " + acknowledgedFile + " is damaged")

// encodeCount gives a line of fixed length, so that it is replaced by one write within one sector.
func encodeCount(commits uint64) []byte {
	digits := fmt.Appendf(nil, "%020d", commits)
	return fmt.Appendf(digits, " %08x\n", crc32.ChecksumIEEE(digits))
}

func (f folder) readAcknowledged() (commits uint64, err error) {
	file, err := f.disk.Open(f.path(acknowledgedFile))
	if err != nil {
		return 0, err
	}
	defer file.Close()
	line, err := io.ReadAll(io.LimitReader(file, 64))
	if err != nil {
		return 0, err
	}
	digits, _, _ := bytes.Cut(line, []byte(" "))
	commits, err = strconv.ParseUint(string(digits), 10, 64)
	if err != nil || !bytes.Equal(line, encodeCount(commits)) {
		return 0, errBadCount
	}
	return commits, nil
}

// writeAcknowledged replaces the file at one stroke.
func (f folder) writeAcknowledged(commits uint64) error {
	draft := f.path("." + acknowledgedFile)
	file, err := f.disk.Create(draft, vfs.WriteCategoryUnspecified)
	if err != nil {
		return err
	}
	_, err = file.Write(encodeCount(commits))
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return errors.Join(f.disk.Rename(draft, f.path(acknowledgedFile)), f.sync())
}

// A committer numbers the commits of a database, and notes each in [acknowledgedFile]. It serves one writer at a time.
type committer struct {
	commits  uint64
	file     vfs.File
	written  chan struct{} // holds a token while the file needs a sync
	stopping chan struct{}
	syncer   sync.WaitGroup
}

func (f folder) newCommitter(commits uint64) (*committer, error) {
	if err := f.writeAcknowledged(commits); err != nil {
		return nil, err
	}
	file, err := f.disk.OpenReadWrite(f.path(acknowledgedFile), vfs.WriteCategoryUnspecified)
	if err != nil {
		return nil, err
	}
	c := &committer{commits: commits, file: file, written: make(chan struct{}, 1), stopping: make(chan struct{})}
	c.syncer.Go(c.keepSynced)
	return c, nil
}

// commit notes a batch only once that is synced, so the file never claims more than a crash can leave.
func (c *committer) commit(batch *pebble.Batch) error {
	if err := addToChain(batch, c.commits+1); err != nil {
		return err
	}
	if err := batch.Commit(pebble.Sync); err != nil {
		return err
	}
	c.commits++
	if _, err := c.file.WriteAt(encodeCount(c.commits), 0); err != nil {
		exit(diskAdvice, err.Error())
	}
	select {
	case c.written <- struct{}{}:
	default:
	}
	return nil
}

func (c *committer) keepSynced() {
	for range c.written {
		if err := c.file.SyncData(); err != nil {
			exit(diskAdvice, err.Error())
		}
		select {
		case <-time.After(countSyncPause):
		case <-c.stopping:
		}
	}
}

func (c *committer) stopCounting() error {
	close(c.written)
	close(c.stopping)
	c.syncer.Wait()
	return c.file.Close()
}
