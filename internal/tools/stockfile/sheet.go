package stockfile

import (
	"fmt"
	"io"
	"strings"
)

// notExported stands for the exported count of a row that has none.
const notExported = -1

// A Sheet is a whole file that has been checked: one count for each SKU, or for each SKU at each location.
type Sheet struct {
	entries   []entry    // in order of SKU
	locations []location // by number; nil unless they are kept apart

	options     Options
	layout      layout
	name        string // in its workbook
	otherSheets []string

	skipped           [skipKinds]rowList
	negative          rowList // the rows whose negative count was taken as 0
	unsold            rowList // the rows that the shop does not sell, whose count was taken as 0
	partlyUnavailable rowList // the rows whose unavailable units were left out
	marked            rowList // the rows whose SKU keeps what looks like a mark
}

type entry struct {
	sku        string
	count      int64
	exported   int64
	otherCells uint32 // see [layout.digestOtherCells]
	row        int32  // the first that is part of the count
	location   int32  // of that row
}

// Len returns the number of counts.
func (s *Sheet) Len() int { return len(s.entries) }

// Unit says what Len counts.
func (s *Sheet) Unit() string {
	if s.layout.byLocation {
		return "levels"
	}
	return "SKUs"
}

// hasExactLocations reports whether the locations are spelled as the service spells them, as in an export.
func (s *Sheet) hasExactLocations() bool { return s.layout.isExport && s.layout.byLocation }

type skipKind int

const (
	skippedAboveHeader skipKind = iota
	skippedNoSKU
	skippedNoCount
	skippedUntracked
	skippedSKUList
	skippedRepeat
	skippedElsewhere
	skippedOnRequest
	skipKinds
)

var skipReasons = [skipKinds]string{
	skippedAboveHeader: "above the header",
	skippedNoSKU:       "no SKU",
	skippedNoCount:     "no count",
	skippedUntracked:   "not tracked by the shop",
	skippedSKUList:     "a list of SKUs",
	skippedRepeat:      "repeats an earlier row",
	skippedElsewhere:   "another location",
	skippedOnRequest:   "named by --skip-rows",
}

// Columns says how the file was understood, so that a wrong choice is seen.
func (s *Sheet) Columns() string {
	text := s.layout.String()
	if s.layout.byLocation {
		text += ", location by location"
	}
	if s.name != "" {
		text += ", in sheet " + quote(s.name)
	}
	if s.layout.vendor.name != "" {
		text += ", read as an export from " + s.layout.vendor.name
	}
	return text
}

// describeRows names the rows that were not taken as they stand, and returns how many were skipped.
func (s *Sheet) describeRows(w io.Writer) (skipped int) {
	for kind, rows := range s.skipped {
		skipped += rows.count
		rows.describe(w, "skipped, "+skipReasons[kind])
	}
	s.negative.describe(w, "negative count, taken as 0")
	s.unsold.describe(w, "marked out of stock or not for sale, taken as 0")
	s.partlyUnavailable.describe(w, "unavailable units left out")
	return skipped
}

// Warnings say where the result may not be what was meant, though the file could be read.
func (s *Sheet) Warnings() (warnings []string) {
	if s.Len() == 0 {
		warnings = append(warnings, "nothing is imported: "+s.whyEmpty())
	}
	if s.marked.count > 0 {
		warnings = append(warnings, fmt.Sprintf(
			"the file is no known export, so --literal-skus keeps what marks a cell as text in its SKU: %s",
			s.marked.rows()))
	}
	if s.layout.counts[0].availableOnly {
		warnings = append(warnings, "these counts are of available units, and leave out those that open orders hold: "+
			"for what is on the shelf, export all states from "+s.layout.vendor.name)
	}
	if len(s.otherSheets) > 0 {
		warnings = append(warnings, fmt.Sprintf("only sheet %s is read, and not %s: --sheet names another",
			quote(s.name), quoteAll(s.otherSheets)))
	}
	return warnings
}

func (s *Sheet) whyEmpty() string {
	var reasons []string
	for kind, rows := range s.skipped {
		if rows.count > 0 {
			reasons = append(reasons, fmt.Sprintf("%s (%s)", skipReasons[kind], plural(rows.count, "row")))
		}
	}
	if reasons == nil {
		return "the file has no rows below its header"
	}
	why := "every row is skipped: " + strings.Join(reasons, ", ")
	if s.skipped[skippedUntracked].count > 0 {
		return why + ". Pass --literal-counts to import counts that the shop does not track"
	}
	return why + ". Check that the right columns are read"
}
