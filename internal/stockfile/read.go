package stockfile

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
)

// Read checks a whole file, and tells advance how many more bytes it has read.
// The error is a *Problems if rows below the header are at fault.
func Read(ctx context.Context, file *io.SectionReader, o Options, advance func(bytes int)) (*Sheet, error) {
	d, err := o.dialect()
	if err != nil {
		return nil, err
	}
	var l layout
	if d.separator, l, err = findLayout(file, d, o); err != nil {
		return nil, err
	}
	o.SkipRows = slices.Sorted(slices.Values(o.SkipRows))
	r := reader{
		Sheet:     &Sheet{layout: l},
		index:     map[string]int{},
		options:   o,
		table:     newTable(watchedReader{ctx, fromStart(file), advance}, d),
		shape:     shape{layout: l, separator: d.separator},
		locations: locations{numbers: map[string]int{}},
		placed:    map[place]placedCount{},
	}
	if err := r.readRows(); err != nil {
		return nil, err
	}
	if r.problems.Count > 0 {
		return nil, &r.problems
	}
	if o.Location != "" && !r.locations.has(o.Location) {
		return nil, fmt.Errorf("no row is at --location %s: the file has %s", quote(o.Location), quoteAll(r.locations.names))
	}
	return r.Sheet, nil
}

// A reader gathers rows into a sheet.
type reader struct {
	*Sheet
	options   Options
	table     *table
	shape     shape
	locations locations
	index     map[string]int        // from a SKU to its entry
	placed    map[place]placedCount // only of SKUs that have several rows
	sum       int64                 // of the counts so far, by which a totals row is known
	problems  Problems
}

func (r *reader) readRows() error {
	for {
		cells, err := r.table.next()
		problem, unreadable := errors.AsType[*Problem](err)
		switch {
		case errors.Is(err, io.EOF):
			r.note(r.shape.finish())
			return nil
		case err != nil && !unreadable:
			return err
		case unreadable && problem.Row > r.layout.row:
			// What follows a broken quote or a wrong encoding cannot be trusted.
			r.note(r.at(problem.Row, column(problem.Column), problem.Err))
			return nil
		case r.table.row > r.layout.row:
			r.note(r.readRow(r.table.row, cells))
		case r.table.row < r.layout.row:
			r.readTitle(r.table.row, cells)
		}
	}
}

// readTitle reports a row above the header that looks like stock, as under an earlier header that is not known.
func (r *reader) readTitle(row int, cells []string) {
	if sku := r.layout.sku.of(cells); sku != "" && isNumber(r.layout.counted(cells).of(cells)) {
		r.skipped[skippedAboveHeader].add(row, sku)
	}
}

func (r *reader) note(problem error) {
	if problem != nil {
		r.problems.add(problem)
	}
}

func (r *reader) at(row int, c column, err error) error {
	return &Problem{Row: row, Column: int(c), Header: c.of(r.layout.names), Err: err}
}

func (r *reader) readRow(row int, cells []string) error {
	l := r.layout
	if _, skip := slices.BinarySearch(r.options.SkipRows, row); skip {
		r.skipped[skippedOnRequest].add(row, l.sku.of(cells))
		return nil
	}
	if l.repeatedBy(cells) {
		return nil
	}
	if !r.options.RaggedRows {
		if err := r.shape.check(row, cells); err != nil {
			return err
		}
	}
	counted := l.counted(cells)
	location := r.locations.number(l.location.of(cells))
	switch sku := l.sku.of(cells); {
	case r.options.Location != "" && !r.locations.is(location, r.options.Location):
		r.skipped[skippedElsewhere].add(row, sku)
	case sku == "":
		r.skipped[skippedNoSKU].add(row, "")
	case !hasCount(counted.of(cells)):
		r.skipped[skippedNoCount].add(row, sku)
	default:
		e, err := r.parse(row, cells, counted)
		if err != nil {
			return err
		}
		e.location = location
		if err := r.add(e); err != nil {
			return r.at(row, counted, err)
		}
	}
	return nil
}

func (r *reader) parse(row int, cells []string, counted column) (e entry, err error) {
	l := r.layout
	e = entry{row: row, exported: notExported}
	if e.count, err = parseCount(counted.of(cells), r.table.numbers, row); err != nil {
		return e, r.at(row, counted, err)
	}
	if cell := l.exported.of(cells); cell != "" {
		if e.exported, err = parseCount(cell, r.table.numbers, row); err != nil {
			return e, r.at(row, l.exported, err)
		} else if e.exported < 0 {
			return e, r.at(row, l.exported, errors.New("an export holds no negative count: restore the cell, or pass --overwrite to ignore this column"))
		}
	}
	if e.sku, err = r.parseSKU(l.sku.of(cells), e); err != nil {
		return e, r.at(row, l.sku, err)
	}
	if cell := l.location.of(cells); r.options.Location == "" && totalLabel.MatchString(cell) {
		return e, r.at(row, l.location, fmt.Errorf("%s looks like the sum of other locations: read only it with --location, or leave it out with --skip-rows %d", quote(cell), row))
	}
	if r.sum += e.count; e.count < 0 {
		e.count = 0
		r.raised.add(row, e.sku)
	}
	return e, nil
}

func (r *reader) parseSKU(cell string, e entry) (string, error) {
	if !r.options.LiteralSKUs {
		addsUp := r.Len() > 1 && e.count == r.sum
		if err := doubtSKU(cell, e.row, addsUp, r.layout.isExport); err != nil {
			return "", err
		}
	}
	// The marks in an export are orderd's own, and never part of a SKU.
	if r.layout.isExport || !r.options.LiteralSKUs {
		cell = unmarkSKU(cell)
	}
	return cleanSKU(cell, e.row)
}

// A watchedReader reports progress, and stops when its context ends.
type watchedReader struct {
	ctx     context.Context
	file    io.Reader
	advance func(bytes int)
}

func (w watchedReader) Read(p []byte) (int, error) {
	if err := w.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := w.file.Read(p)
	w.advance(n)
	return n, err
}
