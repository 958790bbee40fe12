package stockfile

import (
	"cmp"
	"errors"
	"io"
	"regexp"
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
	column, bottom int
	text           string // once its top row has been read
}

// readMerges takes a pass of its own, because merges are listed after the rows.
func (w *workbook) readMerges(sheet *worksheet) {
	sheet.merges = map[int][]merge{}
	for s := w.scanFirst(sheet.part); s.find("mergeCell", ""); {
		from, to, _ := strings.Cut(s.attribute("ref"), ":")
		column, top, fromErr := excelize.CellNameToCoordinates(from)
		_, bottom, toErr := excelize.CellNameToCoordinates(cmp.Or(to, from))
		if fromErr != nil || toErr != nil {
			w.fail(errors.New("merged cells have no place"))
		} else if bottom > top {
			sheet.merges[top] = append(sheet.merges[top], merge{column: column, bottom: bottom})
			w.spendNames(keptOverhead)
		}
	}
}

// A sheetTable reads the rows of one sheet of a workbook.
type sheetTable struct {
	*scanner
	layout layout // empty while the header is looked for
	row    int
	cells  []string
	size   int             // of the cells in memory
	merges map[int][]merge // by top row
	open   map[int]merge   // by column
}

func (w *workbook) table(sheet *worksheet, l layout) *sheetTable {
	return &sheetTable{scanner: w.scan(sheet.part), layout: l, merges: sheet.merges, open: map[int]merge{}}
}

func (t *sheetTable) next() (int, []string, error) {
	for t.find("row", "") {
		numbered, _ := strconv.ParseInt(t.attribute("r"), 10, 31) // A row without a number follows the one before.
		t.row, t.cells, t.size = max(t.row+1, int(numbered)), nil, 0
		t.readCells()
		t.fillMerged()
		if t.isLong() {
			return 0, nil, &Problem{Row: t.row, Err: errLongRow}
		}
		if t.spendCells(t.size); filledWidth(t.cells) > 0 {
			return t.row, t.cells, nil
		}
	}
	return 0, nil, cmp.Or(t.ctx.Err(), io.EOF)
}

func (t *sheetTable) isLong() bool { return t.size > maxRowBytes || len(t.cells) > maxColumns }

func (t *sheetTable) readCells() {
	for place := 1; !t.isLong() && t.find("c", "/row"); place++ {
		var err error
		if name := t.attribute("r"); name != "" {
			place, _, err = excelize.CellNameToCoordinates(name)
		}
		if err != nil || place <= len(t.cells) {
			t.fail(errors.New("a cell is out of place"))
			return
		}
		t.put(place, t.readCell(column(place)))
	}
}

// put counts the spaces that it trims, since they too take time.
func (t *sheetTable) put(place int, text string) {
	t.size += len(text)
	if text = strings.TrimSpace(text); text != "" || place > maxColumns {
		added := max(0, place-len(t.cells))
		t.size += 4 * added
		t.cells = append(t.cells, make([]string, added)...)
		t.cells[place-1] = text
	}
}

func (t *sheetTable) readCell(c column) string {
	kind, style := t.attribute("t"), t.attribute("s")
	var value, formula string
	var hasValue, hasFormula bool
	for t.scanner.next() && t.tag != "/c" {
		switch t.tag {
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
		return uncalculated + formula
	case value == "":
	case kind == "s":
		value = t.sharedText(value)
	case kind == "b":
		return strings.ToUpper(strconv.FormatBool(value == "1"))
	case kind == "" || kind == "n":
		text, err := t.styles.number(value, style, c == t.layout.sku || c == t.layout.location)
		t.fail(err)
		return text
	}
	return unescape(value)
}

func (w *workbook) sharedText(index string) string {
	i, err := strconv.Atoi(index)
	if err != nil || i < 0 || i >= w.texts.len() {
		w.fail(errors.New("a cell's text is missing"))
		return ""
	}
	return w.texts.get(uint32(i + 1))
}

func (t *sheetTable) fillMerged() {
	for place, m := range t.open {
		if m.bottom < t.row {
			delete(t.open, place)
		} else {
			t.put(place, m.text)
		}
	}
	for _, m := range t.merges[t.row] {
		if m.text = column(m.column).of(t.cells); m.text != "" {
			t.open[m.column] = m
		}
	}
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
