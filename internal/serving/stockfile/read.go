package stockfile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// Read checks a whole file, and tells advance how many more bytes it has read.
// The error is a *Problems if rows below the header are at fault.
func (s *Shop) Read(ctx context.Context, file *io.SectionReader, o Options, advance func(bytes int)) (*Sheet, error) {
	o.severalLocations = s.hasSeveralLocations()
	d, err := o.dialect()
	if err != nil {
		return nil, err
	}
	o, err = o.checked()
	if err != nil {
		return nil, err
	}
	b := o.Limits.budget()
	opened, err := openFile(ctx, file, d, o, b, advance)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	r := newReader(opened, d, o, b)
	r.shop = s
	if err := r.readAll(opened); err != nil {
		return nil, errors.Join(err, r.Close())
	}
	return r.Sheet, nil
}

func (r *reader) readAll(t table) error {
	if err := r.readRows(t); err != nil {
		return err
	}
	r.merge()
	r.locations = r.locationIndex.all
	switch only := r.options.Location; {
	case r.problems.Count > 0:
		return &r.problems
	case only != "" && !r.layout.hasLocationColumns() && !r.locationIndex.has(only):
		return fmt.Errorf("no row is at --location %s: the file has %s", quote(only), quoteAll(r.locationIndex.names()))
	}
	return r.terms.err
}

// A reader gathers rows into a sheet.
type reader struct {
	*Sheet
	numbers       numberForms
	widthCheck    *widthCheck // nil for a workbook, whose cells cannot slip, and with --ragged-rows
	locationIndex locationIndex
	budget        *budget
	parent        []string // the row that this one belongs to, if the vendor has such rows
	skus          strings.Builder
	parentRow     int
	sums          []int64 // of each column of counts so far, by which a totals row is known
	problems      Problems
}

func newReader(opened *openTable, d dialect, o Options, b *budget) *reader {
	r := &reader{
		Sheet:   &Sheet{options: o, layout: opened.layout, name: opened.sheet, otherSheets: opened.otherSheets},
		numbers: numberForms{notations: d.numbers, typed: opened.sheet != ""},
		budget:  b,
		sums:    make([]int64, len(opened.layout.counts)),
	}
	r.skipped[skippedFraction].most = maxListedInFull
	// A spreadsheet that writes a decimal comma also saves the file with another separator.
	if o.Decimal == "" && r.layout.vendor.decimalPoint && opened.separator == ',' {
		r.numbers.notations = notations["point"]
	}
	r.locationIndex = locationIndex{exact: r.hasExactLocations(), numbers: map[string]int32{}, room: &b.names}
	if opened.separator != 0 && !o.RaggedRows {
		r.widthCheck = newWidthCheck(opened.layout, opened.separator)
	}
	return r
}

func (r *reader) readRows(t table) error {
	for {
		row, cells, err := t.next()
		problem, unreadable := errors.AsType[*Problem](err)
		switch {
		case errors.Is(err, io.EOF):
			r.addProblem(r.widthCheck.finish())
			return nil
		case unreadable && problem.Row > r.layout.row:
			// What follows a broken quote or a wrong encoding cannot be trusted.
			r.addProblem(r.problemAt(problem.Row, column(problem.Column), problem.Err))
			return nil
		case unreadable: // A title may hold anything.
		case err != nil:
			return err
		case row > r.layout.row:
			r.addProblem(r.readRow(row, cells))
			if err := cmp.Or(r.budget.counts.spend(0), r.budget.names.spend(0)); err != nil {
				return err
			}
		case row < r.layout.row:
			r.readTitle(row, cells)
		}
	}
}

// readTitle reports a row above the header that looks like stock, as under an earlier header that is not known.
func (r *reader) readTitle(row int, cells []string) {
	sku := r.layout.sku.of(cells)
	hasNumber := slices.ContainsFunc(r.layout.counts, func(c countColumns) bool { return isNumber(c.cell(cells)) })
	if sku != "" && hasNumber {
		r.skipped[skippedAboveHeader].add(row, sku)
	}
}

func (r *reader) addProblem(problem error) {
	if problem != nil {
		r.problems.add(problem)
	}
}

func (r *reader) problemAt(row int, c column, err error) error {
	return &Problem{Row: row, Column: int(c), Header: c.of(r.layout.names), Err: err}
}
