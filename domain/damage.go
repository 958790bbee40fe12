package domain

import (
	"errors"
	"fmt"
	"slices"
)

// ErrDamaged marks a record that was read, and makes no sense.
var ErrDamaged = errors.New("a stored record is damaged")

// asDamage returns nil for nil.
func asDamage(cause error) error {
	if cause == nil {
		return nil
	}
	return fmt.Errorf("%w: %w", ErrDamaged, cause)
}

// A Damage is the error of a read that met damaged records. It comes with all the sound ones, so a caller that
// can do without the others need not search for them. Damage to a whole tenant is a plain [ErrDamaged].
type Damage struct {
	// Keys name the damaged records. Where events are stored together, they may add some that have been removed.
	Keys  Keys
	Cause error // of the first; it wraps [ErrDamaged]
}

// maxDamaged bounds the names that a walk over a whole table gathers. No other read returns as many records.
const maxDamaged = 100_000

// Add notes damaged records.
func (d *Damage) Add(keys Keys, cause error) {
	if d.Cause == nil {
		d.Cause = cause
	}
	if d.Keys.Len() < maxDamaged {
		d.Keys.add(keys)
	}
}

// Err returns nil if nothing was added.
func (d *Damage) Err() error {
	if d.Cause == nil {
		return nil
	}
	return new(*d)
}

func (d *Damage) Error() string {
	if others := d.Keys.Len() - 1; others > 0 {
		return fmt.Sprintf("%v; so are %d more", d.Cause, others)
	}
	return d.Cause.Error()
}

func (d *Damage) Unwrap() error { return d.Cause }

// DamageIn sorts the error of a read. It returns the keys of the records that were left out, or else any other failure.
func DamageIn(err error) (damaged Keys, failure error) {
	if damage, named := errors.AsType[*Damage](err); named {
		return damage.Keys, nil
	}
	return Keys{}, err
}

// DropDamagedDocuments takes the documents of a shop's own kinds that fail their check out of the listings, and returns them.
func (r *Records) DropDamagedDocuments() (damaged []Document) {
	for i := range r.Listings {
		listing := &r.Listings[i]
		if !slices.Contains(DocumentKinds(), listing.Range.Kind) {
			continue
		}
		listing.Documents = slices.DeleteFunc(listing.Documents, func(d Document) bool {
			if d.Check() == nil {
				return false
			}
			damaged = append(damaged, d)
			return true
		})
	}
	return damaged
}
