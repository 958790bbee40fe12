package stockfile

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"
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

func named(header string) names { return names{fold(header)} }

// UnmarshalYAML takes a header, or a list of headers and of other such lists.
func (n *names) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		*n = named(node.Value)
		if strings.HasSuffix(node.Value, "*") {
			(*n)[0] += "*"
		}
		return nil
	}
	var lists []names
	err := node.Decode(&lists)
	*n = slices.Concat(lists...)
	return err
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

// first returns the zero column if none has any of the names.
func (h header) first(wanted names) column { return cmp.Or(h.having(wanted)...) }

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
	if exact := h.where(func(c column) bool { return c.of(h.names) == name }); exact != nil {
		return exact
	}
	if n, err := strconv.Atoi(name); err == nil && n >= 1 && n <= len(h.names) {
		return []column{column(n)}
	}
	return h.having(named(name))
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
