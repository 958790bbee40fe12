package stockfile

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// fold drops what does not tell headers apart: case, width, spaces and
// punctuation. A question mark stays, because "Stock?" is not a count.
func fold(header string) string {
	if len(header) > maxNameCellBytes {
		return header
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '?' {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKC.String(header))
}

// names are headers as fold leaves them. One that ends in * stands for all that begin so.
type names []string

func named(headers ...string) names {
	folded := make(names, len(headers))
	for i, header := range headers {
		folded[i] = fold(header)
		if strings.HasSuffix(header, "*") {
			folded[i] += "*"
		}
	}
	return folded
}

func (n names) has(folded string) bool {
	return slices.ContainsFunc(n, func(name string) bool {
		prefix, isPrefix := strings.CutSuffix(name, "*")
		return folded == name || isPrefix && strings.HasPrefix(folded, prefix)
	})
}

// A column is a cell's place in a row, counted from 1. The zero column is one that the file lacks.
type column int

func (c column) of(cells []string) string {
	if c == 0 || int(c) > len(cells) {
		return ""
	}
	return cells[c-1]
}

func first(columns []column) column {
	if len(columns) == 0 {
		return 0
	}
	return columns[0]
}

// A header is a row of column names.
type header struct {
	row    int // 0 if the file has no header, and the names are blank
	names  []string
	folded []string
	vendor *vendor
}

func newHeader(row int, cells []string) header {
	h := header{row: row, names: cells, folded: make([]string, len(cells))}
	for i, name := range cells {
		h.folded[i] = fold(name)
	}
	h.vendor = vendorOf(h)
	return h
}

// having returns the columns that have any of the names.
func (h header) having(wanted names) []column {
	return h.where(func(c column) bool { return c.of(h.names) != "" && wanted.has(c.of(h.folded)) })
}

func (h header) where(matches func(column) bool) (found []column) {
	for c := column(1); int(c) <= len(h.names); c++ {
		if matches(c) {
			found = append(found, c)
		}
	}
	return found
}

// chosen returns the columns that an option names, by header or by number.
func (h header) chosen(name string) []column {
	exact := h.where(func(c column) bool { return c.of(h.names) == name })
	if exact != nil {
		return exact
	}
	n, err := strconv.Atoi(name)
	if err == nil && n >= 1 && n <= len(h.names) {
		return []column{column(n)}
	}
	return h.having(names{fold(name)})
}

// find returns the columns that an option names or, if it is empty, those with a usual header.
func (h header) find(option string, usual names) []column {
	if option != "" {
		return h.chosen(option)
	}
	return h.having(usual)
}

// repeatedBy reports whether a row is this header again, as in files that were joined or paged.
func (h header) repeatedBy(cells []string) bool {
	folded := h.folded[:filledWidth(h.names)]
	return slices.EqualFunc(folded, cells[:filledWidth(cells)], func(name, cell string) bool {
		return name == fold(cell)
	})
}

// label names a column for people.
func (h header) label(c column) string {
	if c.of(h.names) == "" {
		return "column " + strconv.Itoa(int(c))
	}
	return quote(c.of(h.names))
}

func (h header) problem(format string, args ...any) error {
	if h.row == 0 {
		return fmt.Errorf(format, args...)
	}
	cause := fmt.Sprintf(format, args...)
	return &Problem{Row: h.row, Err: fmt.Errorf("%s. The headers are %s", cause, quoteAll(h.names))}
}

// only returns the one candidate for a role, or the zero column if there is none.
func (h header) only(candidates []column, holds, fix string) (column, error) {
	if len(candidates) > 1 {
		a, b := candidates[0], candidates[1]
		return 0, h.problem("columns %d (%s) and %d (%s) could both hold the %s: %s",
			a, quote(a.of(h.names)), b, quote(b.of(h.names)), holds, fix)
	}
	return first(candidates), nil
}

// required returns the one candidate for a role that the file must have.
func (h header) required(candidates []column, holds, flag string) (column, error) {
	fix := "name one with " + flag + ", by header or number"
	if len(candidates) == 0 {
		return 0, h.problem("found no column of %s: %s", holds, fix)
	}
	return h.only(candidates, holds, fix)
}
