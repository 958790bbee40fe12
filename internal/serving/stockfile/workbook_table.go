package stockfile

import (
	"cmp"
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

// uncalculated begins a cell that has a formula and no result. XML cannot hold it, so no text is taken for one.
const uncalculated = "\x00="

// escapedCharacter is how a workbook writes a character that XML cannot hold, such as _x000D_.
var escapedCharacter = regexp.MustCompile(`_x[0-9A-Fa-f]{4}_`)

// A merge is a cell that spans several rows. One that also spans columns belongs to the first.
type merge struct {
	column, top, bottom int
	text                string // once its top row has been read
}

// readMerges takes a pass of its own, because merges are listed after the rows.
func (w *workbook) readMerges(sheet *worksheet) error {
	err := w.walk(sheet.part, func(s *scanner) error {
		if s.name() != "mergeCell" {
			return nil
		}
		from, to, _ := strings.Cut(s.attribute("ref"), ":")
		column, top, fromErr := excelize.CellNameToCoordinates(from)
		_, bottom, toErr := excelize.CellNameToCoordinates(cmp.Or(to, from))
		if fromErr != nil || toErr != nil {
			return errDamagedWorkbook(errors.New("merged cells have no place"))
		}
		if bottom <= top {
			return nil
		}
		sheet.merges = append(sheet.merges, merge{column: column, top: top, bottom: bottom})
		return w.budget.names.spend(keptOverhead)
	})
	slices.SortFunc(sheet.merges, func(a, b merge) int { return cmp.Compare(a.top, b.top) })
	return err
}

// A sheetTable reads the rows of one sheet of a workbook.
type sheetTable struct {
	*workbook
	*scanner
	layout layout // empty while the header is looked for
	row    int
	ahead  []merge
	open   map[int]merge // by column
}

func (w *workbook) table(sheet *worksheet, l layout) *sheetTable {
	return &sheetTable{workbook: w, scanner: scan(w.ctx, sheet.part), layout: l, ahead: sheet.merges, open: map[int]merge{}}
}

func (t *sheetTable) next() (int, []string, error) {
	for t.scanner.next() {
		if t.name() != "row" {
			continue
		}
		numbered, _ := strconv.ParseInt(t.attribute("r"), 10, 31) // A row without a number follows the one before.
		t.row = max(t.row+1, int(numbered))
		cells, err := t.readCells()
		if err != nil {
			return 0, nil, err
		}
		cells = t.fillMerged(cells)
		size := 4 * len(cells)
		for _, cell := range cells {
			size += len(cell)
		}
		if size > maxRowBytes {
			return 0, nil, &Problem{Row: t.row, Err: errLongRow}
		}
		if err := t.budget.cells.spend(size); err != nil || filledWidth(cells) > 0 {
			return t.row, cells, err
		}
	}
	return 0, nil, cmp.Or(t.failure(), io.EOF)
}

func (t *sheetTable) readCells() (cells []string, err error) {
	var place, size int
	for t.scanner.next() && t.name() != "/row" {
		if t.name() != "c" {
			continue
		}
		place++
		if name := t.attribute("r"); name != "" {
			place, _, err = excelize.CellNameToCoordinates(name)
		}
		if err != nil || place <= len(cells) {
			return nil, errDamagedWorkbook(errors.New("a cell is out of place"))
		}
		text, err := t.readCell(column(place))
		if err != nil {
			return nil, err
		}
		if size += len(text); size > maxRowBytes || place > maxColumns {
			return nil, &Problem{Row: t.row, Err: errLongRow}
		}
		if err := t.budget.cells.spend(len(text) - len(strings.TrimSpace(text))); err != nil {
			return nil, err
		}
		cells = withCell(cells, place, strings.TrimSpace(unescape(text)))
	}
	return cells, t.failure()
}

func (t *sheetTable) readCell(c column) (string, error) {
	kind, style := t.attribute("t"), t.attribute("s")
	var value, formula string
	var hasValue, hasFormula bool
	for t.scanner.next() && t.name() != "/c" {
		switch t.name() {
		case "/v":
			value, hasValue = string(t.inner), len(t.inner) > 0 || kind == "str"
		case "/f":
			formula, hasFormula = string(t.inner), true
		case "is":
			value, hasValue, kind = t.richText("/is"), true, "str"
		}
	}
	switch {
	case hasFormula && (!hasValue || t.recalculates && (value == "0" || value == "")):
		return uncalculated + formula, nil
	case value == "":
		return "", nil
	case kind == "s":
		return t.sharedText(value)
	case kind == "b":
		return strings.ToUpper(strconv.FormatBool(value == "1")), nil
	case kind == "" || kind == "n":
		return t.styles.number(value, style, c == t.layout.sku || c == t.layout.location)
	}
	return value, nil
}

func (t *sheetTable) fillMerged(cells []string) []string {
	for ; len(t.ahead) > 0 && t.ahead[0].top <= t.row; t.ahead = t.ahead[1:] {
		if m := t.ahead[0]; m.top == t.row && column(m.column).of(cells) != "" {
			m.text = cells[m.column-1]
			t.open[m.column] = m
		}
	}
	for place, m := range t.open {
		if m.bottom < t.row {
			delete(t.open, place)
		} else {
			cells = withCell(cells, place, m.text)
		}
	}
	return cells
}

func withCell(cells []string, place int, text string) []string {
	if text != "" {
		cells = append(cells, make([]string, max(0, place-len(cells)))...)
		cells[place-1] = text
	}
	return cells
}

func unescape(text string) string {
	if !strings.Contains(text, "_x") {
		return text
	}
	return escapedCharacter.ReplaceAllStringFunc(text, func(escape string) string {
		code, _ := strconv.ParseUint(escape[2:6], 16, 16) // The pattern has checked it.
		return string(rune(cmp.Or(code, '\ufffd')))
	})
}
