package stockfile

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
)

// A rowList counts rows, and remembers the first few.
type rowList struct {
	count int
	most  int // to remember, if not maxListed
	first []listedRow
	last  int // A row with a column for each location may be added for several of them.
}

type listedRow struct {
	row  int
	text string
}

// add notes a row. Its SKU may be empty.
func (l *rowList) add(row int, sku string) { l.addWith(row, sku, "") }

// addWith notes a row, and what there is to say after its SKU.
func (l *rowList) addWith(row int, sku, remark string) {
	if row == l.last {
		return
	}
	l.last = row
	l.count++
	most := cmp.Or(l.most, maxListed)
	place, _ := slices.BinarySearchFunc(l.first, row, func(listed listedRow, row int) int { return listed.row - row })
	if place == most {
		return
	}
	text := strconv.Itoa(row)
	if sku != "" {
		text += " (" + quote(sku) + remark + ")"
	}
	l.first = slices.Insert(l.first[:min(len(l.first), most-1)], place, listedRow{row, text})
}

func (l rowList) rows() string {
	var texts []string
	for _, listed := range l.first {
		texts = append(texts, listed.text)
	}
	text := strings.Join(texts, ", ")
	if l.count > len(l.first) {
		text += fmt.Sprintf(" and %d more", l.count-len(l.first))
	}
	if l.count == 1 {
		return "row " + text
	}
	return "rows " + text
}

func (l rowList) describe(w io.Writer, kind string) {
	if l.count > 0 {
		fmt.Fprintf(w, "%s: %s\n", kind, l.rows())
	}
}

// describeEach gives each row a line.
func (l rowList) describeEach(w io.Writer, kind string) {
	for _, listed := range l.first {
		fmt.Fprintf(w, "%s: row %s\n", kind, listed.text)
	}
	if l.count > len(l.first) {
		fmt.Fprintf(w, "%s: %d more\n", kind, l.count-len(l.first))
	}
}
