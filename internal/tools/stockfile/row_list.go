package stockfile

import (
	"fmt"
	"io"
	"strconv"
	"strings"
)

// A rowList counts rows, and remembers the first few.
type rowList struct {
	count int
	first []string
	last  int // A row with a column for each location may be added for several of them.
}

// add notes a row. Its SKU may be empty.
func (l *rowList) add(row int, sku string) {
	if l.countRow(row) {
		l.first = append(l.first, strconv.Itoa(row)+inBrackets(sku))
	}
}

// countRow counts a row, and reports whether it is to be listed.
func (l *rowList) countRow(row int) bool {
	if row == l.last {
		return false
	}
	l.last = row
	l.count++
	return l.count <= maxListed
}

func inBrackets(sku string) string {
	if sku == "" {
		return ""
	}
	return " (" + quote(sku) + ")"
}

func (l rowList) String() string {
	text := strings.Join(l.first, ", ")
	if l.count > len(l.first) {
		text += fmt.Sprintf(" and %d more", l.count-len(l.first))
	}
	return text
}

func (l rowList) rows() string {
	if l.count == 1 {
		return "row " + l.String()
	}
	return "rows " + l.String()
}

func (l rowList) describe(w io.Writer, kind string) {
	if l.count > 0 {
		fmt.Fprintf(w, "%s: %s\n", kind, l.rows())
	}
}
