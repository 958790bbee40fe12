package embedded

import (
	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/bloom"
)

// pebbleFormat is named, so that an upgrade of Pebble does not change what is on disk.
const pebbleFormat = pebble.FormatTableFormatV6

// An access says whether a database is open for writing.
type access int

const (
	readWrite access = iota
	readOnly

	// awaitingRoom is read-only for now. Pebble cannot open a database for writing without writing a table.
	awaitingRoom

	// restoring is readWrite for a restore.
	restoring
)

func (a access) writes() bool { return a == readWrite || a == restoring }

// memory returns the sizes of Pebble's cache and of a memtable. An audit, a dump and a restore
// take less than a service, and leave it to the system's cache to keep what they read twice.
func (a access) memory() (cache int64, memTable uint64) {
	if a == readOnly || a == restoring {
		return 64 << 20, 16 << 20
	}
	return 256 << 20, 32 << 20
}

func (f folder) options(access access, faults *faults) *pebble.Options {
	cache, memTable := access.memory()
	o := &pebble.Options{
		FS:                 f.disk,
		Lock:               f.lock,
		ReadOnly:           !access.writes(),
		Logger:             logger{},
		EventListener:      faults.listener(),
		FormatMajorVersion: pebbleFormat,
		CacheSize:          cache,
		MemTableSize:       memTable,
		// A burst may run ahead of compaction for a while before it is slowed.
		MemTableStopWritesThreshold: 4,
		L0CompactionThreshold:       4,
		L0StopWritesThreshold:       24,
		LBaseMaxBytes:               256 << 20,
	}
	for i := range o.Levels {
		// Most lookups are for orders and receipts that do not exist.
		o.Levels[i].FilterPolicy = bloom.FilterPolicy(10)
	}
	o.ApplyCompressionSettings(func() pebble.DBCompressionSettings { return pebble.DBCompressionFastest })
	return o
}
