package stockfile

import (
	"cmp"
	"fmt"
	"regexp"
)

// splitNumber matches two cells that may be the halves of 1,500.
var splitNumber = regexp.MustCompile(`^-?[1-9]\d{0,2},\d{3}$`)

// widths are the cells in the rows so far.
type widths struct{ narrowest, widest, widestRow int }

// checkWidth refuses a row whose cells may have slipped into the wrong columns,
// which a separator too many or too few does. A workbook's cells cannot slip.
func (r *reader) checkWidth() (fits bool) {
	l, w, got := &r.layout, &r.widths, len(r.cells)
	switch {
	case r.separator == 0 || r.options.RaggedRows:
	case got < l.width || filledWidth(r.cells) > l.width:
		r.refuseWidth(r.row, max(filledWidth(r.cells), min(got, l.width)), l.width)
		return false
	case l.width == 2 && l.lastCount == 2: // Only the SKU comes before the count and nothing after it, so empty cells are harmless.
	case got > len(l.names) && splitNumber.MatchString(l.lastCount.of(r.cells)+string(r.separator)+(l.lastCount+1).of(r.cells)):
		r.refuseWidth(r.row, got, len(l.names))
		return false
	case got > w.widest:
		*w = widths{narrowest: cmp.Or(w.narrowest, got), widest: got, widestRow: r.row}
	default:
		w.narrowest = min(w.narrowest, got)
	}
	return true
}

// checkWidestRow judges surplus empty cells. On every row they are a habit of the
// program that wrote the file; on some, a slip has pushed an empty last cell out.
func (r *reader) checkWidestRow() {
	if w := r.widths; w.widest > max(len(r.layout.names), w.narrowest) {
		r.refuseWidth(w.widestRow, w.widest, len(r.layout.names))
	}
}

func (r *reader) refuseWidth(row, got, want int) {
	cause := fmt.Errorf("the row has %s where the table has %d: put quotes around a cell that holds %q, "+
		"leave the row out with --skip-rows %d, or pass --ragged-rows if its cells are in the right columns",
		plural(got, "cell"), want, string(r.separator), row)
	r.problems.add(&Problem{Row: row, Column: min(got, want) + 1, Err: cause})
}

// filledWidth counts the cells up to the last that is not empty.
func filledWidth(cells []string) int {
	width := len(cells)
	for width > 0 && cells[width-1] == "" {
		width--
	}
	return width
}
