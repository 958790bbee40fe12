package embedded

import (
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/record"

	"github.com/orderd/orderd/ports"
)

// acceptLossFile is how an operator who has no backup asks for what is left. The next start removes it.
const acceptLossFile = "ACCEPT-LOSS"

// checkWhole refuses a database that lacks an acknowledged commit. It returns how many commits
// there are to count on from, which is 0 if the count has to begin anew.
func (f folder) checkWhole(db *pebble.DB) (commits uint64, err error) {
	if _, err := f.disk.Stat(f.path(acceptLossFile)); err == nil {
		return 0, nil
	}
	commits, err = countCommits(db)
	if errors.Is(err, errBrokenChain) {
		return 0, f.notWhole(err.Error())
	}
	if err != nil {
		return 0, err
	}
	acknowledged, err := f.readAcknowledged()
	switch {
	case errors.Is(err, fs.ErrNotExist) && commits == 0:
		return 0, f.checkUncounted(db)
	case errors.Is(err, fs.ErrNotExist):
		return 0, f.notWhole("its file " + acknowledgedFile + " is missing")
	case errors.Is(err, errBadCount):
		return 0, f.notWhole(err.Error())
	case err == nil && commits < acknowledged:
		return 0, f.notWhole(fmt.Sprintf("it acknowledged %d commits, and only %d can be read", acknowledged, commits))
	}
	return commits, err
}

// checkUncounted is for a store of format 1 or 2. With no count to tell a crash from damage, it needs all of its manifest.
func (f folder) checkUncounted(db *pebble.DB) error {
	found, err := pebble.Peek(f.dir, f.disk)
	if err != nil {
		return err
	}
	manifest, err := f.disk.Open(found.ManifestFilename)
	if err != nil {
		return err
	}
	defer manifest.Close()
	if !hasOnlySoundRecords(manifest) {
		return f.notWhole(f.disk.PathBase(found.ManifestFilename) + " is cut short or fails its checksum")
	}
	names, err := f.disk.List(f.dir)
	if err != nil {
		return err
	}
	iter, err := db.NewIter(nil)
	if err != nil {
		return err
	}
	isEmpty := !iter.First()
	if err := iter.Close(); err != nil {
		return err
	}
	if isEmpty && lastMatch(names, tables) != "" {
		return f.notWhole("its manifest lists none of its tables")
	}
	return nil
}

func hasOnlySoundRecords(manifest io.Reader) bool {
	records := record.NewReader(manifest, 0)
	for {
		next, err := records.Next()
		if err != nil {
			return errors.Is(err, io.EOF)
		}
		if _, err := io.Copy(io.Discard, next); err != nil {
			return false
		}
	}
}

func (f folder) notWhole(why string) error {
	return fmt.Errorf("%w: the store in %s is not whole, and was left as it is: %s; "+
		"copy it again, or restore a backup into a new folder; "+
		"failing that, keep a copy, create %s there, empty, and run orderd audit on what is left",
		ports.ErrDamaged, f.dir, why, acceptLossFile)
}

// beginCount makes the first commit of a new count, after which a loss that was accepted is in the past.
func (f folder) beginCount(db *database) error {
	batch := db.NewBatch()
	defer batch.Close()
	if err := db.commit(batch); err != nil {
		return err
	}
	err := f.disk.Remove(f.path(acceptLossFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return errors.Join(err, f.sync())
}
