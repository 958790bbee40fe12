package stockfile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

func (r *reader) readRow(row int, cells []string) error {
	l := &r.layout
	if l.parent.match(cells, nil) {
		r.parent = cells
	}
	if _, skip := slices.BinarySearch(r.options.SkipRows, row); skip {
		r.skipped[skippedOnRequest].add(row, l.sku.of(cells))
		return nil
	}
	if l.repeatedBy(cells) {
		return nil
	}
	if err := r.widthCheck.check(row, cells); err != nil {
		return err
	}
	if kind, skip := r.reasonToSkip(cells); skip {
		r.skipped[kind].add(row, l.sku.of(cells))
		return nil
	}
	if err := r.checkFormulas(row, cells); err != nil {
		return err
	}
	otherCells := l.digestOtherCells(cells)
	for i, counts := range l.counts {
		if !r.hasCount(counts, cells) {
			continue
		}
		e, err := r.parse(row, cells, i)
		if err != nil {
			return err
		}
		e.otherCells = otherCells
		// The copy lets go of the rest of the row, which shares the SKU's memory.
		e.sku = strings.Clone(e.sku)
		r.entries = append(r.entries, e)
		r.budget.counts.left--
		r.budget.names.left -= len(e.sku)
	}
	return nil
}

// checkFormulas refuses a formula that has no result, unless nothing is read from its column.
func (r *reader) checkFormulas(row int, cells []string) error {
	for i, cell := range cells {
		formula, found := strings.CutPrefix(cell, uncalculated)
		if found && r.layout.reads(column(i+1)) {
			return r.problemAt(row, column(i+1), fmt.Errorf(
				"the formula %s was never calculated: open the workbook in a spreadsheet, recalculate it and save it",
				quote("="+formula)))
		}
	}
	return nil
}

func (r *reader) reasonToSkip(cells []string) (kind skipKind, skip bool) {
	l := &r.layout
	switch {
	case r.isElsewhere(cells):
		return skippedElsewhere, true
	case l.sku.of(cells) == "":
		return skippedNoSKU, true
	case l.untracked.match(cells, r.parent):
		return skippedUntracked, true
	case !slices.ContainsFunc(l.counts, func(c countColumns) bool { return r.hasCount(c, cells) }):
		return skippedNoCount, true
	case r.options.SkipSKULists && strings.Contains(l.sku.of(cells), ","):
		return skippedSKUList, true
	}
	return 0, false
}

func (r *reader) isElsewhere(cells []string) bool {
	if r.options.Location == "" || r.layout.location == 0 {
		return false
	}
	number := r.locationIndex.number(r.layout.location.of(cells))
	return !r.locationIndex.is(number, r.options.Location)
}

func (r *reader) hasCount(counts countColumns, cells []string) bool {
	cell := counts.cell(cells)
	return !noCount.has(cell) && !r.layout.vendor.noCount.has(cell)
}

// parse returns the entry for one of a row's counts.
func (r *reader) parse(row int, cells []string, nth int) (e entry, err error) {
	l := &r.layout
	counts := l.counts[nth]
	e = entry{row: int32(row)}
	e.count, err = r.parseCount(row, cells, counts.columnFor(cells))
	if err != nil {
		return e, err
	}
	e.exported, err = r.parseExported(row, cells)
	if err != nil {
		return e, err
	}
	addsUp := r.Len() > 1 && r.entries[0].sku != r.entries[r.Len()-1].sku && e.count == r.sums[nth]
	e.sku, err = r.parseSKU(row, l.sku.of(cells), addsUp)
	if err != nil {
		return e, r.problemAt(row, l.sku, err)
	}
	e.location, err = r.parseLocation(row, cmp.Or(counts.location, l.location.of(cells)))
	if err != nil {
		return e, r.problemAt(row, l.location, err)
	}
	r.sums[nth] += e.count
	e.count, err = r.forSale(e, cells, counts)
	return e, err
}

func (r *reader) parseCount(row int, cells []string, c column) (int64, error) {
	count, err := r.numbers.parseCount(c.of(cells), row)
	if err != nil {
		return 0, r.problemAt(row, c, err)
	}
	return count, nil
}

func (r *reader) parseExported(row int, cells []string) (int64, error) {
	if r.layout.exported.of(cells) == "" {
		return notExported, nil
	}
	exported, err := r.parseCount(row, cells, r.layout.exported)
	if exported < 0 {
		cause := errors.New("an export holds no negative count: restore the cell, or pass --overwrite to ignore this column")
		return 0, r.problemAt(row, r.layout.exported, cause)
	}
	return exported, err
}

func (r *reader) parseSKU(row int, cell string, addsUp bool) (string, error) {
	if len(cell) > maxNameCellBytes {
		return cleanName("SKU", cell, row)
	}
	if !r.options.LiteralSKUs {
		if err := r.layout.checkSKU(cell, row, addsUp); err != nil {
			return "", err
		}
	}
	sku := unmark(cell)
	if sku != cell && r.options.LiteralSKUs && !r.layout.marksSKUs() {
		r.marked.add(row, cell)
		sku = cell
	}
	return cleanName("SKU", sku, row)
}

func (r *reader) parseLocation(row int, cell string) (int32, error) {
	number := r.locationIndex.number(cell)
	location := &r.locationIndex.all[number]
	location.hasCounts = true
	if location.isTotal && r.options.Location == "" {
		return 0, fmt.Errorf(
			"%s looks like the sum of other locations: read only it with --location, or leave it out with --skip-rows %d",
			quote(cell), row)
	}
	if r.layout.byLocation && location.name != "" {
		_, err := cleanName("location", location.name, row)
		return number, err
	}
	return number, nil
}

// forSale returns how many of an entry's units the shop would sell, and notes where that is not its count.
func (r *reader) forSale(e entry, cells []string, counts countColumns) (int64, error) {
	l := &r.layout
	row := int(e.row)
	disabled := !r.options.LiteralCounts && no.has(counts.enabled.of(cells))
	switch {
	case disabled || l.unsold.match(cells, r.parent):
		if e.count > 0 {
			r.unsold.add(row, e.sku)
		}
		return 0, nil
	case noCount.has(l.unavailable.of(cells)):
		return e.count, nil
	}
	unavailable, err := r.parseCount(row, cells, l.unavailable)
	if unavailable <= 0 {
		return e.count, err
	}
	r.partlyUnavailable.add(row, e.sku)
	return e.count - unavailable, nil
}
