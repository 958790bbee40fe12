package stockfile

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/width"

	"github.com/orderd/orderd/domain"
)

// maxNumberBytes is past the length of any count. No work is spent on a longer cell.
const maxNumberBytes = 64

var errFraction = errors.New("is not a whole number")

// A notation is one way to write numbers. It is named by its decimal mark.
type notation struct {
	form  *regexp.Regexp
	plain *strings.Replacer // to the form that strconv reads
}

var (
	decimalPoint = newNotation(".", ",")
	decimalComma = newNotation(",", ".")
	notations    = map[string][]notation{"": {decimalPoint, decimalComma}, "point": {decimalPoint}, "comma": {decimalComma}}

	scientific = regexp.MustCompile(`(?:[.,](\d+))?[eE]\+?(\d+)$`)
	typography = strings.NewReplacer("\u2212", "-", "\u00a0", " ", "\u202f", " ", "\u2009", " ", "\u2019", "'")
)

func newNotation(decimal, thousands string) notation {
	fraction := `([` + decimal + `]\d+)?`
	grouped := `[1-9]\d{0,2}(([` + thousands + `]\d{3})+|( \d{3})+|('\d{3})+)` + fraction
	return notation{
		form:  regexp.MustCompile(`^[-+]?(\d+` + fraction + `([eE][-+]?\d\d?)?|` + grouped + `)$`),
		plain: strings.NewReplacer(thousands, "", " ", "", "'", "", decimal, "."),
	}
}

// readings returns the distinct numbers that a cell may mean.
func readings(cell string, numbers []notation) (found []float64) {
	if len(cell) > maxNumberBytes {
		return nil
	}
	cell = typography.Replace(width.Fold.String(cell))
	for _, n := range numbers {
		if n.form.MatchString(cell) {
			value, _ := strconv.ParseFloat(n.plain.Replace(cell), 64) // The form has checked it.
			found = append(found, value)
		}
	}
	return slices.Compact(found)
}

func isNumber(cell string) bool { return readings(cell, notations[""]) != nil }

// isCellsNumber reports whether a cell is as a workbook's number arrives: in its shortest form and with a point, whatever it looked like.
func isCellsNumber(cell string) bool {
	n, err := strconv.ParseFloat(cell, 64)
	return err == nil && decimal(n) == cell
}

// parseCount returns the whole number in a cell of the given row. It may be negative.
func parseCount(cell string, numbers []notation, row int) (int64, error) {
	n, err := strconv.ParseInt(cell, 10, 64)
	if err == nil && n <= domain.MaxUnits {
		return max(n, -domain.MaxUnits), nil
	}
	found := readings(cell, numbers)
	switch {
	case len(found) > 1:
		return 0, fmt.Errorf("%s is %s with --decimal point, and %s with --decimal comma: "+
			"pass the one that the file uses", quote(cell), decimal(found[0]), decimal(found[1]))
	case found == nil:
		return 0, fmt.Errorf("%s is not a whole number: %s", quote(cell), correctOrSkip(row))
	case found[0] != math.Trunc(found[0]):
		return 0, fmt.Errorf("%s %w: %s, or all such rows with --skip-fractions", quote(cell), errFraction, correctOrSkip(row))
	case found[0] < math.MinInt64 || found[0] > domain.MaxUnits:
		return 0, fmt.Errorf("%s is outside the 0 to %d units that a SKU can hold: %s",
			quote(cell), int64(domain.MaxUnits), correctOrSkip(row))
	case isRounded(cell):
		return 0, fmt.Errorf("%s may have been rounded by a spreadsheet: "+
			"write all its digits, or leave the row out with --skip-rows %d", quote(cell), row)
	default:
		return int64(max(found[0], -domain.MaxUnits)), nil
	}
}

// isRounded reports whether a number's digits stop short of its units: 1.23E+03 may stand for 1234.
func isRounded(cell string) bool {
	match := scientific.FindStringSubmatch(width.Fold.String(cell))
	if match == nil {
		return false
	}
	exponent, err := strconv.Atoi(match[2])
	return err != nil || exponent > len(match[1])
}

func decimal(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) }

func correctOrSkip(row int) string {
	return fmt.Sprintf("correct it, or leave the row out with --skip-rows %d", row)
}
