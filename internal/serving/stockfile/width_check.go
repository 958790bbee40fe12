package stockfile

import (
	"fmt"
	"regexp"
)

// splitNumber matches two cells that may be the halves of 1,500.
var splitNumber = regexp.MustCompile(`^-?[1-9]\d{0,2},\d{3}$`)

// A widthCheck finds rows whose cells may have slipped into the wrong columns,
// which a separator too many or too few does. A nil widthCheck finds none.
type widthCheck struct {
	names     []string
	width     int // the cells that a row must have
	quantity  column
	separator rune

	narrowest, widest int // cells in a row
	widestRow         int
}

func newWidthCheck(l layout, separator rune) *widthCheck {
	w := &widthCheck{names: l.names, width: filledWidth(l.names), separator: separator}
	if l.row == 0 {
		w.width = len(l.names)
	}
	for _, c := range l.counts {
		w.quantity = max(w.quantity, c.quantity)
	}
	w.width = max(w.width, int(l.sku), int(w.quantity))
	return w
}

func (w *widthCheck) check(row int, cells []string) error {
	if w == nil {
		return nil
	}
	width := w.width
	if len(cells) < width || filledWidth(cells) > width {
		return w.ragged(row, max(filledWidth(cells), min(len(cells), width)), width)
	}
	if width == 2 && w.quantity == 2 {
		return nil // Only the SKU comes before the count and nothing after it, so empty cells are harmless.
	}
	if len(cells) > len(w.names) && w.countLooksSplit(cells) {
		return w.ragged(row, len(cells), len(w.names))
	}
	if w.narrowest == 0 || len(cells) < w.narrowest {
		w.narrowest = len(cells)
	}
	if len(cells) > w.widest {
		w.widest = len(cells)
		w.widestRow = row
	}
	return nil
}

func (w *widthCheck) countLooksSplit(cells []string) bool {
	next := w.quantity + 1
	return splitNumber.MatchString(w.quantity.of(cells) + string(w.separator) + next.of(cells))
}

// finish judges surplus empty cells. On every row they are a habit of the
// program that wrote the file; on some, a slip has pushed an empty last cell out.
func (w *widthCheck) finish() error {
	if w != nil && w.widest > max(len(w.names), w.narrowest) {
		return w.ragged(w.widestRow, w.widest, len(w.names))
	}
	return nil
}

func (w *widthCheck) ragged(row, got, want int) error {
	cause := fmt.Errorf("the row has %s where the table has %d: put quotes around a cell that holds %q, "+
		"leave the row out with --skip-rows %d, or pass --ragged-rows if its cells are in the right columns",
		plural(got, "cell"), want, string(w.separator), row)
	return &Problem{Row: row, Column: min(got, want) + 1, Err: cause}
}
