package ports

import (
	"errors"

	"github.com/orderd/orderd/domain"
)

var (
	// ErrUnknownOutcome marks a commit that may have been applied, or may yet be.
	ErrUnknownOutcome = errors.New("the outcome of the commit is unknown")

	// ErrLostRace marks a load or a commit that wrote nothing, where a fresh session may succeed, as after a deadlock.
	ErrLostRace = errors.New("another writer got there first")

	// ErrFull marks a write that the store has no room for.
	ErrFull = errors.New("the store is full")

	// ErrNewerFormat marks a store that a later release has written. An adapter
	// records the version of its format, and refuses to open such a store.
	ErrNewerFormat = errors.New("the store is in a newer format than this orderd knows: upgrade orderd")

	// ErrDamaged marks a record that was read, and makes no sense. An audit counts
	// it as a breach, and any other failure to read as no verdict.
	ErrDamaged = domain.ErrDamaged

	// ErrChanged marks a snapshot that could not be held still.
	ErrChanged = errors.New("the store changed while it was being read")
)
