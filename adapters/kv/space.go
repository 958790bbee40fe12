package kv

import "context"

// A Space is one ordered space of keys, which are arbitrary bytes.
type Space interface {
	// View is Snapshot for a read that is brief, and that may be run again. It does not wait for a commit.
	View(ctx context.Context, read func(View) error) error

	// Snapshot runs read against the space as it stood at one moment, however long that takes.
	Snapshot(ctx context.Context, read func(View) error) error

	// Swap applies each swap whose guard holds, whole and durably, and returns the value under each guard afterwards.
	// No two swaps name the same key. Its error wraps [ports.ErrUnknownOutcome] unless it certainly wrote nothing.
	Swap(ctx context.Context, swaps []Swap) ([][]byte, error)

	// Shares reports whether Swap is to be handed several swaps at once, as when each call costs a sync.
	Shares() bool

	// Clear durably deletes the keys from from up to, but without, to.
	Clear(ctx context.Context, from, to string) error

	// Ping returns an error if a swap would fail now.
	Ping(ctx context.Context) error

	Close() error
}

// A View reads a space as it stood at one moment. Nobody modifies the values that it returns.
type View interface {
	// Get returns the keys' values, with nil for those that are absent. An empty value is not nil.
	Get(ctx context.Context, keys []string) ([][]byte, error)

	// Scan returns a range of the space; its To is never empty.
	Scan(ctx context.Context, r Range) ([]Entry, error)
}

// A Swap is writes that apply only if the value under a key is as expected.
type Swap struct {
	Guard    string
	Expected []byte // nil for no value
	Next     []byte // the value that the writes leave under Guard

	// Writes name no key twice. The space may reorder them. Their values share memory, so one that is kept is copied.
	Writes []FlatWrite
}

// A FlatWrite sets or deletes one key of a space.
type FlatWrite struct {
	Key    string
	Value  []byte
	Delete bool
}
