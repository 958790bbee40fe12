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

// A table yields the rows of a CSV file or of a workbook's sheet.
type table interface {
	// next returns the trimmed cells of the next row that is not empty, and its number in
	// a spreadsheet. It ends with io.EOF. A row that cannot be read is a *Problem.
	next() (row int, cells []string, err error)
}

// A reader gathers a file's rows into a sheet.
type reader struct {
	*Sheet
	*budget
	sharedTexts textFile // of a workbook, of which they can be the most
	separator   rune     // of a CSV file

	row, parentRow int
	cells, parent  []string // of the row at hand, and of the one that it belongs to, if the vendor has such rows
	refused        bool     // the row at hand has a problem

	widths          widths
	ruleColumns     map[*clause]column
	locationNumbers map[string]int32
	latestTerms     terms // A SKU's rows usually follow each other.
	skus            strings.Builder
	sums            map[column]int64 // of the cells so far, by which a totals row is known
	problems        Problems
}

// read checks a whole file, and tells advance how many more bytes it has read.
func (s *shop) read(ctx context.Context, file *io.SectionReader, o Options, advance func(bytes int)) (*Sheet, error) {
	o.severalLocations = s.hasSeveralLocations()
	if err := o.settle(); err != nil {
		return nil, err
	}
	r := &reader{
		Sheet: &Sheet{shop: s, options: o}, budget: o.Limits.budget(ctx),
		ruleColumns: map[*clause]column{}, locationNumbers: map[string]int32{}, sums: map[column]int64{},
	}
	defer r.stop(nil)
	defer r.sharedTexts.Close()
	r.skipped[skippedFraction].most = maxListedInFull
	var reached int
	err := r.readFile(watch(file, func(_, to int) error {
		advance(max(0, to-reached))
		reached = max(reached, to)
		return r.ctx.Err()
	}))
	if err := cmp.Or(ctx.Err(), r.sharedTexts.err, context.Cause(r.ctx), err, r.terms.err); err != nil {
		return nil, errors.Join(err, r.Close())
	}
	return r.Sheet, nil
}

func (r *reader) readFile(file *io.SectionReader) error {
	t, err := r.open(file)
	if err != nil {
		return err
	}
	if err := r.readRows(t); err != nil {
		return err
	}
	r.merge()
	if r.problems.Count > 0 {
		return &r.problems
	}
	return r.checkWantedLocation()
}

// open finds the layout. It tells .xlsx from text by a file's contents, because its name may be wrong or unknown.
func (r *reader) open(file *io.SectionReader) (table, error) {
	const zipSignature = "PK\x03\x04"
	start, err := io.ReadAll(io.NewSectionReader(file, 0, int64(len(zipSignature))))
	switch {
	case err != nil:
		return nil, err
	case string(start) == zipSignature:
		return r.openWorkbook(file)
	case r.options.Sheet != "":
		return nil, fmt.Errorf("the file is no workbook, and so has no sheet %s: leave out --sheet", quote(r.options.Sheet))
	}
	return r.openCSV(file)
}

func (r *reader) readRows(t table) (err error) {
	for r.ctx.Err() == nil {
		r.row, r.cells, err = t.next()
		r.refused = false
		problem, unreadable := errors.AsType[*Problem](err)
		switch {
		case errors.Is(err, io.EOF):
			r.checkWidestRow()
			return nil
		case unreadable && problem.Row > r.layout.row:
			// What follows a broken quote or a wrong encoding cannot be trusted.
			r.row = problem.Row
			r.refuse(column(problem.Column), problem.Err)
			return nil
		case unreadable: // A title may hold anything.
		case err != nil:
			return err
		case r.row > r.layout.row:
			r.readRow()
		case r.row < r.layout.row && r.looksLikeStock():
			r.skip(skippedAboveHeader)
		}
	}
	return r.ctx.Err()
}

// looksLikeStock tells a title from a row under an earlier header that is not known.
func (r *reader) looksLikeStock() bool {
	hasNumber := func(c countColumns) bool { return isNumber(c.cell(r.cells)) }
	return r.layout.sku.of(r.cells) != "" && slices.ContainsFunc(r.layout.counts, hasNumber)
}

func (r *reader) skip(kind skipKind) { r.skipped[kind].add(r.row, r.layout.sku.of(r.cells)) }

// refuse notes the first problem of the row at hand. The error may be nil.
func (r *reader) refuse(c column, err error) {
	if err != nil && !r.refused {
		r.refused = true
		r.problems.add(&Problem{Row: r.row, Column: int(c), Header: c.of(r.layout.names), Err: err})
	}
}
