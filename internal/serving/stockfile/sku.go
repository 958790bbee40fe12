package stockfile

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/orderd/orderd/domain"
)

// textMark before a cell makes spreadsheets treat it as text.
const textMark = "'"

const (
	month     = `(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)`
	fullMonth = month + `(uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?`
	total     = `((grand |sub[- ]?)?totals?|sum|summe|gesamt|totaal|totale|合计|合計|总计|總計|小计|итого)`
)

var (
	// converted matches what a spreadsheet takes for something other than text.
	converted = regexp.MustCompile(`(?i)^(` + strings.Join([]string{
		`[-=+@'＝＋－＠#].*`,                                    // a formula, an error, or the mark itself
		`[$€£¥(.,]*\p{Nd}[-+\p{Nd}e.,:/%$€£¥() ]*([ap]m?)?`, // a number, a date or a time
		`(\d+[-/ .]?)?` + fullMonth + `[-/ .,\d]*`,          // a date with its month in words
		`\d{4}-\d\d-\d\dT.*|true|false`,
	}, "|") + `)$`)

	// damaged matches what is left of a SKU that a spreadsheet has converted.
	damaged = regexp.MustCompile(`(?i)^(\d([.,]\d+)?E\+\d+|\d\d?-` + month + `|#(N/A|NAME\?|REF!|VALUE!|DIV/0!|NUM!))$`)

	textFormula = regexp.MustCompile(`^="([^"]*)"$`)
	totalLabel  = regexp.MustCompile(`(?i)^` + total + `\s*([:：(].*)?$`)
	totalPrefix = regexp.MustCompile(`(?i)^` + total + `(\s|[:：(]|$)`)
)

// needsMark reports whether a spreadsheet, or an import, could take a SKU for something else.
func needsMark(sku string) bool {
	return converted.MatchString(sku) || totalPrefix.MatchString(sku)
}

// mark returns the cell that stays text in a spreadsheet, and that unmark turns back into name.
func mark(name string) string {
	if needsMark(name) {
		return textMark + name
	}
	return name
}

// unmark removes the two devices that keep a cell text: '00731 and ="00731".
// An apostrophe that protects nothing, as in '90s-TEE, is part of the SKU.
func unmark(cell string) string {
	if sku, ok := strings.CutPrefix(cell, textMark); ok && needsMark(sku) {
		return sku
	}
	if !strings.HasPrefix(cell, "=") {
		return cell
	}
	if match := textFormula.FindStringSubmatch(cell); match != nil {
		return match[1]
	}
	return cell
}

// parseSKU refuses a cell that may not be a SKU at all. addsUp is whether the row's count is the sum of those above.
func (r *reader) parseSKU(cell string, addsUp bool) (string, error) {
	const orKeep = "or pass --literal-skus if it is a SKU"
	switch l := &r.layout; {
	case len(cell) > maxNameCellBytes:
		return cleanName("SKU", cell, r.row)
	// Only in an export is an apostrophe that keeps a cell text surely no part of it.
	case r.options.LiteralSKUs && !l.isExport() && l.vendor.Name == "" && unmark(cell) != cell:
		r.marked.add(r.row, cell)
		return cleanName("SKU", cell, r.row)
	case r.options.LiteralSKUs:
	case damaged.MatchString(cell):
		return "", fmt.Errorf("%s looks like a SKU that a spreadsheet has converted: "+
			"save the file again with this column as text, %s", quote(cell), orKeep)
	case totalLabel.MatchString(cell), addsUp && (totalPrefix.MatchString(cell) || r.sumsSKUs(cell)):
		return "", fmt.Errorf("%s looks like a totals row: leave it out with --skip-rows %d, %s", quote(cell), r.row, orKeep)
	case l.vendor.ListsSKUs && strings.Contains(cell, ","):
		return "", fmt.Errorf("%s lists several SKUs with one count for them all: "+
			"give each a row, leave out all such rows with --skip-sku-lists, %s", quote(cell), orKeep)
	case !l.isExport() && strings.ContainsRune(cell, utf8.RuneError):
		return "", fmt.Errorf("%s has lost a character to a wrong encoding: correct it, %s", quote(cell), orKeep)
	}
	return cleanName("SKU", unmark(cell), r.row)
}

// sumsSKUs reports whether a cell is the sum of the SKUs above, as when a formula was dragged across
// a column of numbers. It asks for three of them, since 3 follows 1 and 2 by chance.
func (r *reader) sumsSKUs(cell string) bool {
	return r.Len() > 2 && cell == strconv.FormatInt(r.sums[r.layout.sku], 10)
}

// cleanName checks the name of a SKU or of a location.
func cleanName(kind, cell string, row int) (string, error) {
	name, err := domain.CleanName(strings.ToLower(kind), cell)
	if refusal, ok := errors.AsType[*domain.Refusal](err); ok {
		return "", fmt.Errorf("%s is no %s (%s): %s", quote(cell), kind, refusal.Detail, correctOrSkip(row))
	}
	return name, err
}
