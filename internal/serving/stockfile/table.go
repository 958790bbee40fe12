package stockfile

import (
	"context"
	"fmt"
	"io"
)

// A table yields the rows of a CSV file or of a workbook's sheet.
type table interface {
	// next returns the trimmed cells of the next row that is not empty, and its number in
	// a spreadsheet. It ends with io.EOF. A row that cannot be read is a *Problem.
	next() (row int, cells []string, err error)
}

// An openTable is a table that stands at its first row, and whose columns are known.
type openTable struct {
	table
	io.Closer
	layout layout

	separator   rune     // of a CSV file
	sheet       string   // of a workbook
	otherSheets []string // that are neither empty nor hidden
}

// openFile tells .xlsx from text by a file's contents, because its name may be wrong or unknown.
func openFile(
	ctx context.Context, file *io.SectionReader, d dialect, o Options, b *budget, advance func(int),
) (*openTable, error) {
	const zipSignature = "PK\x03\x04"
	start, err := io.ReadAll(io.NewSectionReader(file, 0, int64(len(zipSignature))))
	switch {
	case err != nil:
		return nil, err
	case string(start) == zipSignature:
		defer advance(int(file.Size()))
		return openWorkbook(ctx, file, o, b)
	case o.Sheet != "":
		return nil, fmt.Errorf("the file is no workbook, and so has no sheet %s: leave out --sheet", quote(o.Sheet))
	}
	return openCSV(ctx, file, d, o, advance)
}

func fromStart(file *io.SectionReader) *io.SectionReader {
	return io.NewSectionReader(file, 0, file.Size())
}

// filledWidth counts the cells up to the last that is not empty.
func filledWidth(cells []string) int {
	width := len(cells)
	for width > 0 && cells[width-1] == "" {
		width--
	}
	return width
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
