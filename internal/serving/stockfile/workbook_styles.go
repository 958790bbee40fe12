package stockfile

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

// These are all past what Excel allows.
const (
	maxStyles      = 100_000
	maxFormats     = 2000
	maxFormatBytes = 1024
)

// formatLiterals match the parts of a number format that only decorate: text, colours, currencies and padding.
var formatLiterals = regexp.MustCompile(`"[^"]*"|\[[^\]]*\]|[\\_*].|(?i:general)`)

// dateFormat stands for every format of a date or a time.
const dateFormat = "d-mmm"

// styles are what a workbook says about the look of its numbers. An empty format shows them plainly.
type styles struct {
	formats map[string]string // by ID
	ofCells []string          // by the number of the style

	canvas       *excelize.File // a workbook of one cell, on which excelize applies a format
	canvasStyles map[string]int
}

// newStyles knows the built-in formats that are dates or can change the look of a SKU.
func newStyles() *styles {
	formats := map[string]string{"2": "0.00", "3": "#,##0", "4": "#,##0.00"}
	for _, span := range [][2]int{{14, 22}, {27, 36}, {45, 47}, {50, 58}} {
		for id := span[0]; id <= span[1]; id++ {
			formats[strconv.Itoa(id)] = dateFormat
		}
	}
	return &styles{formats: formats, canvas: excelize.NewFile(), canvasStyles: map[string]int{}}
}

func (st *styles) read(s *scanner) {
	for inCellXfs := false; s.next(); {
		switch id, code := s.attribute("numFmtId"), s.attribute("formatCode"); {
		case len(st.ofCells) > maxStyles || len(st.formats) > maxFormats || len(id)+len(code) > maxFormatBytes:
			s.stop(fmt.Errorf("the workbook has more than %d styles or %d number formats, or an overlong one: "+
				"save the sheet as CSV", maxStyles, maxFormats))
		case s.tag == "numFmt":
			st.formats[id] = usefulFormat(code)
		case s.tag == "cellXfs", s.tag == "/cellXfs":
			inCellXfs = s.tag == "cellXfs"
		case s.tag == "xf" && inCellXfs:
			st.ofCells = append(st.ofCells, st.formats[id])
		}
	}
}

func usefulFormat(code string) string {
	switch digits := formatLiterals.ReplaceAllString(code, ""); {
	case strings.ContainsAny(digits, "ymdhYMDH"):
		return dateFormat
	case strings.ContainsAny(digits, "eE") || !strings.ContainsAny(digits, "0#"):
		return "" // An exponent would hide digits that the cell holds.
	}
	return code
}

// number returns a cell's number, to the 15 digits that a spreadsheet keeps. A name is returned as it is shown, and
// a count without the rounding that may hide a fraction. A date stays a date: its serial number would pass for either.
func (st *styles) number(value, style string, isName bool) (string, error) {
	n, err := strconv.ParseFloat(value, 64)
	if err != nil {
		return value, nil //nolint:nilerr // It is judged as text.
	}
	plain := strconv.FormatFloat(n, 'G', 15, 64)
	var format string
	if i, err := strconv.Atoi(style); err == nil && i >= 0 && i < len(st.ofCells) {
		format = st.ofCells[i]
	}
	if format == dateFormat || isName && format != "" && !strings.Contains(plain, "E") {
		return st.show(n, format)
	}
	return plain, nil
}

func (st *styles) show(n float64, code string) (text string, err error) {
	const sheet, cell = "Sheet1", "A1"
	style, known := st.canvasStyles[code]
	if !known {
		style, err = st.canvas.NewStyle(&excelize.Style{CustomNumFmt: &code})
		st.canvasStyles[code] = style
	}
	err = cmp.Or(err, st.canvas.SetCellFloat(sheet, cell, n, -1, 64), st.canvas.SetCellStyle(sheet, cell, cell, style))
	if err != nil {
		return "", err
	}
	return st.canvas.GetCellValue(sheet, cell)
}
