package stockfile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

func (r *reader) readRow() {
	l := &r.layout
	r.followFamily()
	_, isNamed := slices.BinarySearch(r.options.SkipRows, r.row)
	switch sku := l.sku.of(r.cells); {
	case isNamed:
		r.skip(skippedOnRequest)
	case l.repeatedBy(r.cells), !r.checkWidth():
	case r.options.Location != "" && l.location != 0 && r.isElsewhere():
		r.skip(skippedElsewhere)
	case sku == "":
		r.skip(skippedNoSKU)
	case r.matches(l.vendor.Stockless):
		r.skip(skippedStockless)
	case r.options.SkipSKULists && strings.Contains(sku, ","):
		r.skip(skippedSKUList)
	default:
		r.checkFormulas()
		r.readEntries()
		number, _ := strconv.ParseInt(sku, 10, 64) // A spreadsheet's sum passes over text too.
		r.sums[l.sku] += number
	}
}

// followFamily notes a product's row, and takes it back if the next shows that its variants or parts hold the stock.
func (r *reader) followFamily() {
	switch {
	case r.matches(r.layout.vendor.Child):
		for r.Len() > 0 && int(r.entries[r.Len()-1].row) == r.parentRow {
			r.skipped[skippedStockless].add(r.parentRow, r.entries[r.Len()-1].sku)
			r.entries = r.entries[:r.Len()-1]
		}
	case r.matches(r.layout.vendor.Parent):
		r.parent, r.parentRow = r.cells, r.row
	}
}

// checkFormulas refuses a formula that has no result, unless nothing is read from its column.
func (r *reader) checkFormulas() {
	for i, cell := range r.cells {
		if formula, found := strings.CutPrefix(cell, uncalculated); found && r.layout.reads(column(i+1)) {
			r.refuse(column(i+1), fmt.Errorf(
				"the formula %s was never calculated: open the workbook in a spreadsheet, recalculate it and save it",
				quote("="+formula)))
		}
	}
}

// readEntries keeps a row's counts. A row that has none is kept if it can still create its SKU, or has terms for it.
func (r *reader) readEntries() {
	l := &r.layout
	said := r.readTerms()
	isUntracked := r.matches(l.vendor.Unlimited)
	isUnlimited := isUntracked || slices.ContainsFunc(l.counts, r.saysUnlimited)
	switch {
	case !isUntracked && slices.ContainsFunc(l.counts, r.hasCount):
		number, otherCells := r.keepTerms(said), l.digestOtherCells(r.cells)
		for _, c := range l.counts {
			if r.hasCount(c) && !r.refused {
				r.readCount(c, entry{terms: number, otherCells: otherCells})
			}
		}
	case isUnlimited && !slices.ContainsFunc(l.counts, r.isSold):
		r.skip(skippedStockless)
	case isUnlimited:
		r.keep(r.identify(entry{count: unlimited, location: noLocation, terms: r.keepTerms(said)}, false))
	case said == "", said.areAtMostAName() && !l.isExport() && !r.options.SetTerms:
		r.skip(skippedNoCount)
	default:
		r.keep(r.identify(entry{count: uncounted, location: noLocation, terms: r.keepTerms(said)}, false))
	}
}

func (r *reader) hasCount(c countColumns) bool {
	return !noCount.has(c.cell(r.cells)) && !r.saysUnlimited(c)
}

func (r *reader) saysUnlimited(c countColumns) bool {
	return noLimit.has(c.cell(r.cells)) || r.layout.vendor.NoLimit.has(c.cell(r.cells))
}

func (r *reader) isSold(c countColumns) bool {
	disabled := !r.options.LiteralCounts && no.has(c.enabled.of(r.cells))
	return !disabled && !r.matches(r.layout.vendor.Unsold)
}

// readCount keeps an entry for one of a row's counts, with as many of its units as the shop would sell.
func (r *reader) readCount(c countColumns, e entry) {
	count, err := r.parseCount(c.columnFor(r.cells))
	isFraction := r.options.SkipFractions && errors.Is(err, errFraction)
	if !isFraction {
		r.refuse(c.columnFor(r.cells), err)
	}
	followsSeveralSKUs := r.Len() > 1 && r.entries[0].sku != r.entries[r.Len()-1].sku
	e = r.identify(e, followsSeveralSKUs && count == r.sums[c.quantity])
	e.location = r.readLocation(cmp.Or(c.location, r.layout.location.of(r.cells)))
	if r.refused {
		return
	}
	r.sums[c.quantity] += count
	switch {
	case isFraction:
		e.count = fractional
	case r.isSold(c):
		e.count = count - r.readUnavailable(e.sku)
	case count > 0:
		r.unsold.add(r.row, e.sku)
	}
	r.keep(e)
}

func (r *reader) parseCount(c column) (int64, error) {
	cell, numbers := c.of(r.cells), notations[r.options.Decimal]
	if len(cell) <= maxNumberBytes {
		cell = unmark(cell) // WooCommerce marks a negative count as text, so that it cannot be run as a formula.
	}
	// A spreadsheet that writes a decimal comma also saves the file with another separator.
	hasVendorsPoint := r.options.Decimal == "" && r.layout.vendor.DecimalPoint && r.separator == ','
	switch {
	case r.layout.vendor.Zero.has(cell):
		return 0, nil
	case hasVendorsPoint, r.separator == 0 && isCellsNumber(cell):
		numbers = notations["point"]
	}
	return parseCount(cell, numbers, r.row)
}

func (r *reader) readUnavailable(sku string) int64 {
	if noCount.has(r.layout.unavailable.of(r.cells)) {
		return 0
	}
	units, err := r.parseCount(r.layout.unavailable)
	r.refuse(r.layout.unavailable, err)
	if units > 0 {
		r.partlyUnavailable.add(r.row, sku)
	}
	return max(units, 0)
}

// identify gives an entry what all of a row's share. addsUp is whether its count is the sum of those above.
func (r *reader) identify(e entry, addsUp bool) entry {
	var err error
	e.row, e.exported = int32(r.row), notExported
	if r.layout.exported.of(r.cells) != "" {
		if e.exported, err = r.parseCount(r.layout.exported); e.exported < 0 {
			err = errors.New("an export holds no negative count: restore the cell, or pass --overwrite to ignore this column")
		}
		r.refuse(r.layout.exported, err)
	}
	e.sku, err = r.parseSKU(r.layout.sku.of(r.cells), addsUp)
	r.refuse(r.layout.sku, err)
	return e
}

func (r *reader) keep(e entry) {
	if r.refused {
		return
	}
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
	r.spendCounts(1)
	r.spendNames(len(e.sku))
}
