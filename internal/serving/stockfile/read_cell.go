package stockfile

import (
	"cmp"
	"errors"
	"fmt"
)

// parse returns the entry for one of a row's counts.
func (r *reader) parse(row int, cells []string, nth int) (e entry, err error) {
	l := &r.layout
	counts := l.counts[nth]
	e = entry{row: int32(row)}
	e.count, err = r.parseCount(row, cells, counts.columnFor(cells))
	isFraction := r.options.SkipFractions && errors.Is(err, errFraction)
	if err != nil && !isFraction {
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
	if err := r.readSettings(row, cells, &r.locationIndex.all[e.location]); err != nil {
		return e, err
	}
	if isFraction {
		e.count = fractional
		return e, nil
	}
	r.sums[nth] += e.count
	e.count, err = r.forSale(e, cells, counts)
	return e, err
}

func (r *reader) parseCount(row int, cells []string, c column) (int64, error) {
	if r.layout.vendor.zero.has(c.of(cells)) {
		return 0, nil
	}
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

func (r *reader) readSettings(row int, cells []string, at *location) error {
	l := &r.layout
	if !l.byLocation {
		return nil
	}
	if err := readSetting(&at.priority, l.priority.of(cells), parsePriority); err != nil {
		return r.problemAt(row, l.priority, err)
	}
	if err := readSetting(&at.sells, l.sells.of(cells), parseTruth); err != nil {
		return r.problemAt(row, l.sells, err)
	}
	return nil
}

// forSale returns how many of an entry's units the shop would sell, and notes where that is not its count.
func (r *reader) forSale(e entry, cells []string, counts countColumns) (int64, error) {
	l := &r.layout
	row := int(e.row)
	switch {
	case !r.isSold(cells, counts):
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
