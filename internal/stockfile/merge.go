package stockfile

import (
	"fmt"
	"strings"

	"github.com/orderd/orderd/domain"
)

// inPlaced is the location of an entry that has several rows, each of which is in reader.placed.
const inPlaced = -1

// A place is a SKU's entry at one location.
type place struct{ entry, location int }

type placedCount struct {
	count, exported int64
	row             int
}

// add sums a SKU's counts over its locations, and allows it one count at each.
func (r *reader) add(e entry) error {
	i, known := r.index[e.sku]
	if !known {
		// The copy lets go of the rest of the row, which shares the SKU's memory.
		e.sku = strings.Clone(e.sku)
		r.index[e.sku] = r.Len()
		r.entries = append(r.entries, e)
		return nil
	}
	sum := &r.entries[i]
	if sum.location != inPlaced {
		r.place(i, *sum)
		sum.location = inPlaced
	}
	switch earlier, repeated := r.placed[place{i, e.location}]; {
	case !repeated:
		r.place(i, e)
		return sum.include(e)
	case earlier.count != e.count:
		return fmt.Errorf("SKU %s has two counts, %d in row %d and %d in row %d: leave one out with --skip-rows, or name the column that tells them apart with --location-column to sum them",
			quote(e.sku), earlier.count, earlier.row, e.count, e.row)
	case earlier.exported != e.exported:
		return fmt.Errorf("SKU %s has another %s in row %d: leave one out with --skip-rows, or pass --overwrite", quote(e.sku), exportedHeader, earlier.row)
	}
	r.skipped[skippedRepeat].add(e.row, e.sku)
	return nil
}

func (r *reader) place(i int, e entry) {
	r.placed[place{i, e.location}] = placedCount{e.count, e.exported, e.row}
}

func (e *entry) include(other entry) error {
	if other.exported != notExported {
		e.exported = max(e.exported, 0) + other.exported
	}
	if e.count += other.count; max(e.count, e.exported) > domain.MaxUnits {
		return fmt.Errorf("the locations of SKU %s add up to more than %d units: %s", quote(e.sku), int64(domain.MaxUnits), correctOrSkip(other.row))
	}
	return nil
}
