package embedded

import (
	"errors"
	"fmt"
	"syscall"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/orderd/orderd/ports"
)

// maxReserve is the free space below which commits are refused. Pebble cannot
// survive a commit that meets a full disk, and needs room to flush and compact.
const maxReserve = 512 << 20

// A folder is a store's place on a disk. It stays locked while its database is closed and opened again.
type folder struct {
	disk vfs.FS
	dir  string
	lock *pebble.Lock
}

func lockFolder(disk vfs.FS, dir string) (folder, error) {
	lock, err := pebble.LockDirectory(dir, disk)
	switch {
	case errors.Is(err, syscall.EAGAIN):
		return folder{}, fmt.Errorf("the data folder %s is locked by a running orderd: "+
			"stop that one first, or choose another folder", dir)
	case err != nil:
		return folder{}, fmt.Errorf("cannot lock the data folder %s: %w; check its permissions and free space", dir, err)
	}
	return folder{disk, dir, lock}, nil
}

func (f folder) checkRoom() error {
	// A file system that cannot say how full it is gets the benefit of the doubt.
	usage, err := f.disk.GetDiskUsage(f.dir)
	reserve := min(maxReserve, usage.TotalBytes/4)
	if err == nil && usage.AvailBytes < reserve {
		return fmt.Errorf("%w: its disk has %d MiB free and orderd keeps %d MiB in hand: free some space",
			ports.ErrFull, usage.AvailBytes>>20, reserve>>20)
	}
	return nil
}

func (f folder) path(name string) string { return f.disk.PathJoin(f.dir, name) }

// sync makes the folder's list of files durable.
func (f folder) sync() error {
	dir, err := f.disk.OpenDir(f.dir)
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}
