package stockfile

import (
	"fmt"
	"slices"
	"strings"
)

func (r *reader) readRow(row int, cells []string) error {
	l := &r.layout
	r.followFamily(row, cells)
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
	if l.unlimited.match(cells, r.parent) || !r.hasAnyCount(cells) {
		return r.readCountless(row, cells)
	}
	return r.readCounts(row, cells)
}

// followFamily notes a product's row, and takes it back if the next shows that its variants or parts hold the stock.
func (r *reader) followFamily(row int, cells []string) {
	switch {
	case r.layout.child.match(cells, r.parent):
		for r.Len() > 0 && int(r.entries[r.Len()-1].row) == r.parentRow {
			r.skipped[skippedStockless].add(r.parentRow, r.entries[r.Len()-1].sku)
			r.entries = r.entries[:r.Len()-1]
		}
	case r.layout.parent.match(cells, r.parent):
		r.parent, r.parentRow = cells, row
	}
}

func (r *reader) readCounts(row int, cells []string) error {
	said, err := r.readTerms(row, cells)
	if err != nil {
		return err
	}
	terms, otherCells := r.terms.keep(said), r.layout.digestOtherCells(cells)
	for i, counts := range r.layout.counts {
		if !r.hasCount(counts, cells) {
			continue
		}
		e, err := r.parse(row, cells, i)
		if err != nil {
			return err
		}
		e.terms, e.otherCells = terms, otherCells
		r.keep(e)
	}
	return nil
}

// readCountless keeps a row that has no count if it can still create its SKU, or has terms for it.
func (r *reader) readCountless(row int, cells []string) error {
	l := &r.layout
	said, err := r.readTerms(row, cells)
	if err != nil {
		return err
	}
	e := entry{row: int32(row), count: uncounted, location: noLocation}
	isUnlimited := l.unlimited.match(cells, r.parent) || slices.ContainsFunc(l.counts, func(c countColumns) bool {
		return r.saysUnlimited(c.cell(cells))
	})
	isSold := slices.ContainsFunc(l.counts, func(c countColumns) bool { return r.isSold(cells, c) })
	switch {
	case isUnlimited && !isSold:
		r.skipped[skippedStockless].add(row, l.sku.of(cells))
		return nil
	case isUnlimited:
		e.count = unlimited
	case len(said) == 0, said.areOnlyAName() && !l.isExport() && !r.options.SetTerms:
		r.skipped[skippedNoCount].add(row, l.sku.of(cells))
		return nil
	}
	e.terms = r.terms.keep(said)
	if e.exported, err = r.parseExported(row, cells); err != nil {
		return err
	}
	if e.sku, err = r.parseSKU(row, l.sku.of(cells), false); err != nil {
		return r.problemAt(row, l.sku, err)
	}
	r.keep(e)
	return nil
}

func (r *reader) keep(e entry) {
	// The copy lets go of the rest of the row, which shares the SKU's memory. Copies are packed, to waste none.
	if r.skus.Cap()-r.skus.Len() < len(e.sku) {
		r.skus.Reset()
		r.skus.Grow(64 << 10)
	}
	r.skus.WriteString(e.sku)
	e.sku = r.skus.String()[r.skus.Len()-len(e.sku):]
	// A list that grows is in memory twice, so it takes its last step early.
	if most := r.options.Limits.Counts + maxColumns; r.Len() == cap(r.entries) && r.Len() > most/2 {
		r.entries = append(make([]entry, 0, most), r.entries...)
	}
	r.entries = append(r.entries, e)
	r.budget.counts.left--
	r.budget.names.left -= len(e.sku)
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
	case l.stockless.match(cells, r.parent):
		return skippedStockless, true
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

func (r *reader) hasAnyCount(cells []string) bool {
	return slices.ContainsFunc(r.layout.counts, func(c countColumns) bool { return r.hasCount(c, cells) })
}

func (r *reader) hasCount(counts countColumns, cells []string) bool {
	cell := counts.cell(cells)
	return !noCount.has(cell) && !r.saysUnlimited(cell)
}

func (r *reader) saysUnlimited(cell string) bool {
	return noLimit.has(cell) || r.layout.vendor.noLimit.has(cell)
}

func (r *reader) isSold(cells []string, counts countColumns) bool {
	disabled := !r.options.LiteralCounts && no.has(counts.enabled.of(cells))
	return !disabled && !r.layout.unsold.match(cells, r.parent)
}
