package stockfile

import (
	"errors"
	"fmt"
	"io"
	"math"
	"strings"
)

const (
	notExported = -1 // the exported count of a row that has none
	noLocation  = -1 // the location of a row that has no count
)

// What an entry may have in place of a count.
const (
	uncounted  = math.MinInt64 + iota // it has only terms
	unlimited                         // its shop sells it without limit
	fractional                        // until it is left out
)

// A Sheet is a whole file that has been checked: one count for each SKU, or for each SKU at each location.
type Sheet struct {
	shop      *shop
	entries   []entry    // in order of SKU
	locations []location // by number
	terms     textFile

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
	terms      uint32 // their number in the sheet, or 0
}

func (e entry) isCounted() bool { return e.count > fractional }

// isUnedited reports whether an entry is as an export wrote it.
func (e entry) isUnedited() bool {
	return e.exported != notExported && (e.count == e.exported || !e.isCounted())
}

// Close frees the temporary file that holds the sheet's terms.
func (s *Sheet) Close() error { return s.terms.Close() }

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
func (s *Sheet) hasExactLocations() bool { return s.layout.isExport() && s.layout.byLocation }

type skipKind int

const (
	skippedAboveHeader skipKind = iota
	skippedNoSKU
	skippedNoCount
	skippedStockless
	skippedFraction
	skippedDeleted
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
	skippedStockless:   "no stock of its own",
	skippedFraction:    "a fraction",
	skippedDeleted:     "not edited, and not in the shop (--overwrite creates it)",
	skippedSKUList:     "a list of SKUs",
	skippedRepeat:      "repeats an earlier row",
	skippedElsewhere:   "another location",
	skippedOnRequest:   "named by --skip-rows",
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
	if s.marked.count > 0 {
		warnings = append(warnings, fmt.Sprintf(
			"the file is no known export, so --literal-skus keeps what marks a cell as text in its SKU: %s",
			s.marked.rows()))
	}
	if len(s.otherSheets) > 0 {
		warnings = append(warnings, fmt.Sprintf("only sheet %s is read, and not %s: --sheet names another",
			quote(s.name), quoteAll(s.otherSheets)))
	}
	return warnings
}

// nothingUsable says why no row can be imported. The export of an empty shop is the one such file that is in order.
func (s *Sheet) nothingUsable() error {
	var reasons []string
	for kind, rows := range s.skipped {
		if rows.count > 0 {
			reasons = append(reasons, skipReasons[kind]+" in "+rows.rows())
		}
	}
	switch {
	case reasons == nil && s.layout.isExport():
		return nil
	case reasons == nil:
		return errors.New("the file has no rows below its header")
	case s.skipped[skippedStockless].count > 0:
		reasons = append(reasons, "pass --literal-counts to take every count as it stands")
	}
	return fmt.Errorf("every row is skipped, so check that the right columns are read: %s", strings.Join(reasons, "; "))
}
