package stockfile

import (
	"cmp"
	"fmt"
	"hash/maphash"
	"iter"
	"slices"
	"strings"

	"github.com/orderd/orderd/domain"
)

var hashSeed = maphash.MakeSeed()

// bySKU yields the bounds of each run of entries that have one SKU.
func bySKU(entries []entry) iter.Seq2[int, int] {
	return func(yield func(from, to int) bool) {
		for from, to := 0, 1; to <= len(entries); to++ {
			if to < len(entries) && entries[to].sku == entries[from].sku {
				continue
			}
			if !yield(from, to) {
				return
			}
			from = to
		}
	}
}

// merge leaves one entry for each SKU or, if locations are kept apart, for each level. Sorting needs no index.
func (r *reader) merge() {
	all := r.entries
	slices.SortFunc(all, func(a, b entry) int {
		if order := strings.Compare(a.sku, b.sku); order != 0 {
			return order
		}
		return cmp.Or(cmp.Compare(a.location, b.location), cmp.Compare(a.row, b.row))
	})
	r.entries = all[:0]
	for from, to := range bySKU(all) {
		r.shareTerms(all[from:to])
		if rows := r.withoutCountless(r.withoutFractions(all[from:to])); len(rows) > 0 {
			r.mergeSKU(rows)
		}
	}
	if r.options.Counts == countsAvailable {
		return // What orders hold has yet to be added.
	}
	for i := range r.entries {
		r.stopAtZero(&r.entries[i])
	}
}

// stopAtZero comes last, because a shortfall at one location is made good from those that it is summed with.
func (s *Sheet) stopAtZero(e *entry) {
	if e.isCounted() && e.count < 0 {
		s.negative.add(int(e.row), e.sku)
		e.count = 0
	}
}

// shareTerms gives each row of a SKU the terms of them all.
func (r *reader) shareTerms(rows []entry) {
	if !slices.ContainsFunc(rows, func(e entry) bool { return e.terms != rows[0].terms }) {
		return
	}
	var common terms
	for _, e := range rows {
		own := r.termsOf(entry{terms: e.terms})
		for _, t := range r.layout.terms {
			text, said := own.get(t.header)
			switch earlier, saidEarlier := common.get(t.header); {
			case said && !saidEarlier:
				common = common.with(t.header, text)
			case said && earlier != text && (t.header != nameHeader || r.layout.isExport()):
				r.problems.add(&Problem{Row: int(e.row), Err: fmt.Errorf(
					"the %s of SKU %s is %s, and %s in another row: give all its rows the same",
					t.header, quote(e.sku), quote(text), quote(earlier))})
			}
		}
	}
	number := r.keepTerms(common)
	for i := range rows {
		rows[i].terms = number
	}
}

// withoutFractions also leaves out the rest of a fraction's row and of its sum: a part would pass for the whole.
func (r *reader) withoutFractions(rows []entry) []entry {
	if !r.options.SkipFractions {
		return rows
	}
	inRows, atLocations := map[int32]bool{}, map[int32]bool{}
	for _, e := range rows {
		if e.count == fractional {
			inRows[e.row], atLocations[e.location] = true, true
		}
	}
	return slices.DeleteFunc(rows, func(e entry) bool {
		skip := inRows[e.row] || atLocations[e.location] || len(inRows) > 0 && !r.layout.byLocation
		if skip {
			r.skipped[skippedFraction].add(int(e.row), e.sku)
		}
		return skip
	})
}

// withoutCountless keeps one row that has no count only if the SKU has no other: a count is the safer reading.
func (r *reader) withoutCountless(rows []entry) []entry {
	needsOne := !slices.ContainsFunc(rows, entry.isCounted)
	kept := rows[:0]
	for _, e := range rows {
		if e.isCounted() || needsOne && len(kept) == 0 {
			kept = append(kept, e)
		} else {
			r.skipped[skippedNoCount].add(int(e.row), e.sku)
		}
	}
	return kept
}

func (r *reader) mergeSKU(counts []entry) {
	first := counts[0] // of the location at hand
	r.entries = append(r.entries, first)
	for _, e := range counts[1:] {
		kept := &r.entries[len(r.entries)-1]
		var err error
		switch {
		case e.location == first.location:
			err = r.addRepeat(kept, first, e)
		case !r.layout.byLocation:
			first = e
			err = kept.addCounts(e)
		case r.locations[e.location].name == "" || r.locations[first.location].name == "":
			err = fmt.Errorf("SKU %s has a location in only one of rows %d and %d: "+
				"fill in the other, or leave it out with --skip-rows", quote(e.sku), first.row, e.row)
		default:
			first = e
			r.entries = append(r.entries, e)
		}
		if err != nil {
			r.problems.add(&Problem{Row: int(e.row), Err: err})
		}
	}
}

// addRepeat deals with a second count of a SKU at one location.
func (r *reader) addRepeat(kept *entry, earlier, e entry) error {
	const fix = "leave one out with --skip-rows, add them up with --sum-rows, " +
		"or name the column that tells them apart with --location-column"
	switch {
	case r.options.SumRows || r.layout.vendor.SumsRows:
		return kept.addCounts(e)
	case earlier.count != e.count:
		return fmt.Errorf("SKU %s has two counts, %d in row %d and %d in row %d: %s",
			quote(e.sku), earlier.count, earlier.row, e.count, e.row, fix)
	case earlier.exported != e.exported:
		return fmt.Errorf("SKU %s has another %s in row %d: leave one out with --skip-rows, or pass --overwrite",
			quote(e.sku), exportedHeader, earlier.row)
	case earlier.otherCells != e.otherCells && e.count > 0:
		return fmt.Errorf("SKU %s has %d in rows %d and %d, which differ in another column, as two lots would: %s",
			quote(e.sku), e.count, earlier.row, e.row, fix)
	}
	r.skipped[skippedRepeat].add(int(e.row), e.sku)
	return nil
}

func (e *entry) addCounts(other entry) error {
	if other.exported != notExported {
		e.exported = max(e.exported, 0) + other.exported
	}
	e.count += other.count
	if max(e.count, e.exported) > domain.MaxUnits {
		return fmt.Errorf("the counts of SKU %s add up to more than %d units: %s",
			quote(e.sku), int64(domain.MaxUnits), correctOrSkip(int(other.row)))
	}
	return nil
}

// digestOtherCells stands for the cells that an entry does not hold. It tells a
// row that was pasted twice from another lot that has the same count.
func (l *layout) digestOtherCells(cells []string) (digest uint32) {
	counted := l.counts[0].columnFor(cells)
	for i, cell := range cells {
		c := column(i + 1)
		if cell != "" && c != l.sku && c != l.location && c != counted {
			digest += uint32(maphash.String(hashSeed, cell)) * uint32(2*i+1)
		}
	}
	return digest
}
