package stockfile

import (
	"fmt"
	"io"
	"strconv"
	"strings"
)

// notExported stands for the exported count of a row that has none.
const notExported = -1

// A Sheet is a whole file that has been checked: one count for each SKU.
type Sheet struct {
	entries []entry // in the order of the file
	layout  layout
	skipped [skipKinds]rowList
	raised  rowList // the rows whose negative count was taken as 0
}

type entry struct {
	sku      string
	count    int64
	exported int64
	row      int // the first that names the SKU
	location int
}

// Len returns the number of SKUs.
func (s *Sheet) Len() int { return len(s.entries) }

type skipKind int

const (
	skippedAboveHeader skipKind = iota
	skippedNoSKU
	skippedNoCount
	skippedRepeat
	skippedElsewhere
	skippedOnRequest
	skipKinds
)

var skipReasons = [skipKinds]string{
	skippedAboveHeader: "above the header",
	skippedNoSKU:       "no SKU",
	skippedNoCount:     "no count",
	skippedRepeat:      "repeats an earlier row",
	skippedElsewhere:   "another location",
	skippedOnRequest:   "named by --skip-rows",
}

// A rowList counts rows, and remembers the first few.
type rowList struct {
	count int
	first []string
}

// add notes a row. Its SKU may be empty.
func (l *rowList) add(row int, sku string) {
	if l.count++; l.count > maxListed {
		return
	}
	name := strconv.Itoa(row)
	if sku != "" {
		name += " (" + quote(sku) + ")"
	}
	l.first = append(l.first, name)
}

func (l *rowList) describe(w io.Writer, kind string) {
	switch rows := strings.Join(l.first, ", "); {
	case l.count == 1:
		fmt.Fprintf(w, "%s: row %s\n", kind, rows)
	case l.count > len(l.first):
		fmt.Fprintf(w, "%s: rows %s and %d more\n", kind, rows, l.count-len(l.first))
	case l.count > 1:
		fmt.Fprintf(w, "%s: rows %s\n", kind, rows)
	}
}

// Columns says how the file was understood, so that a wrong choice is seen.
func (s *Sheet) Columns() string {
	l := s.layout
	name := func(c column) string {
		if c.of(l.names) == "" {
			return "column " + strconv.Itoa(int(c))
		}
		return quote(c.of(l.names))
	}
	text := "SKUs from " + name(l.sku) + ", counts from "
	if l.recount != 0 {
		text += name(l.recount) + " or else "
	}
	text += name(l.quantity)
	if l.location != 0 {
		text += ", locations from " + name(l.location)
	}
	if l.row > 1 {
		text += ", below the header in row " + strconv.Itoa(l.row)
	}
	return text
}
