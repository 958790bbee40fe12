package stockfile

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/orderd/orderd/domain"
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
		Sheet:     &Sheet{layout: l, index: map[string]int{}},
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
	placed    map[place]placedCount // only for a file with locations
	sum       int64                 // of the counts so far, by which a totals row is known
	problems  Problems
}

// A place is a SKU's entry at one location.
type place struct{ entry, location int }

type placedCount struct {
	count, exported int64
	row             int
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
		}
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
	counted := l.quantity
	if l.recount.of(cells) != "" {
		counted = l.recount
	}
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
		if err := r.add(e, location); err != nil {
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
		if err := doubtSKU(cell, e.row, addsUp, slices.Contains(r.layout.names, exportedHeader)); err != nil {
			return "", err
		}
		cell = unmarkSKU(cell)
	}
	return cleanSKU(cell, e.row)
}

// add sums a SKU's counts over its locations, and allows it one count at each.
func (r *reader) add(e entry, location int) error {
	i, known := r.index[e.sku]
	if !known {
		// The copy lets go of the rest of the row, which shares the SKU's memory.
		i, e.sku = r.Len(), strings.Clone(e.sku)
		r.index[e.sku], r.entries = i, append(r.entries, e)
	}
	sum := &r.entries[i]
	earlier, repeated := placedCount{sum.count, sum.exported, sum.row}, known
	if r.layout.location != 0 {
		if earlier, repeated = r.placed[place{i, location}]; !repeated {
			r.placed[place{i, location}] = placedCount{e.count, e.exported, e.row}
		}
	}
	switch {
	case repeated && earlier.count != e.count:
		return fmt.Errorf("SKU %s has two counts, %d in row %d and %d in row %d: leave one out with --skip-rows, or name the column that tells them apart with --location-column to sum them",
			quote(e.sku), earlier.count, earlier.row, e.count, e.row)
	case repeated && earlier.exported != e.exported:
		return fmt.Errorf("SKU %s has another %s in row %d: leave one out with --skip-rows, or pass --overwrite", quote(e.sku), exportedHeader, earlier.row)
	case repeated:
		r.skipped[skippedRepeat].add(e.row, e.sku)
	case known:
		return sum.include(e)
	}
	return nil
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
