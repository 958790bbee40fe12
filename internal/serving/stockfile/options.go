// Package stockfile moves stock between files and a running service. It reads
// CSV and .xlsx files as shops and spreadsheets save them, and where a file could mean
// two things it names the row, the column and the flag that decides.
package stockfile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"

	"github.com/orderd/orderd/domain"
)

// Options say how to import a file. Each is the flag of the same name, and the zero value suits most files.
type Options struct {
	Encoding  string // of a file with no byte order mark; UTF-8 if empty
	Separator string // one character or "tab"; if empty, the one that reveals a header
	Decimal   string // "point" or "comma"; if empty, a count must mean the same with both
	Sheet     string // of a workbook, by name or number; if empty, the only one that holds stock

	// A column is named by its header, or by its number counted from 1.
	SKUColumn      string
	QuantityColumn string
	LocationColumn string
	CountColumns   []string // one for each location, which its header names

	Location        string // the only location to read
	ByLocation      bool   // keep a SKU's locations apart, even if the shop has only one
	ToLocation      string // where the sum of a SKU's counts goes
	CreateLocations bool   // that the service lacks
	SumRows         bool   // add up the rows of a SKU at one location

	SkipRows      []int
	SkipSKULists  bool // leave out the rows whose SKU has a comma
	SkipFractions bool

	Counts        string    // "on-hand" or "available"; if empty, both must give the same result
	SetTerms      bool      // of the SKUs and locations that exist, too
	AsOf          time.Time // when the counts were taken, if not now
	KeepConflicts bool      // with AsOf, an edited row of an export still expects its exported count
	Reason        string    // for the events

	NoHeader        bool
	RaggedRows      bool // accept rows with more or fewer cells than the header
	LiteralQuotes   bool // on a line whose quotes do not pair up, they are text
	BackslashQuotes bool // a quote inside a cell may be written \"
	LiteralCounts   bool // take counts as they stand, whatever the shop says of them
	LiteralSKUs     bool // take SKUs as they stand, however they look; an export still loses its marks
	Overwrite       bool // ignore exported_on_hand

	DryRun bool
	Limits Limits // no flag; lower ones, for a process that has other work

	severalLocations bool // in the shop
	encoding         encoding.Encoding
	separator        rune // 0 until it is known
}

// The readings of a count, which --counts chooses between.
const (
	countsOnHand    = "on-hand"
	countsAvailable = "available"
)

// settle refuses options that are wrong or contradict each other, and fills in those that others imply.
func (o *Options) settle() error {
	o.encoding, _ = htmlindex.Get(cmp.Or(o.Encoding, "utf-8")) // It is nil for an unknown name.
	if o.encoding == unicode.UTF8 {
		o.encoding = encoding.Nop // The UTF-8 decoder would replace invalid bytes, which must be refused.
	}
	o.separator = separatorNamed(o.Separator)
	if err := o.check(); err != nil {
		return err
	}
	o.Limits = cmp.Or(o.Limits, usualLimits)
	o.ToLocation = strings.TrimSpace(o.ToLocation)
	if o.NoHeader {
		o.SKUColumn = cmp.Or(o.SKUColumn, "1")
	}
	if o.NoHeader && len(o.CountColumns) == 0 {
		o.QuantityColumn = cmp.Or(o.QuantityColumn, "2")
	}
	o.SkipRows = slices.Sorted(slices.Values(o.SkipRows))
	return nil
}

// check also judges the options that go to the service, so that a dry run refuses them too, and an import does
// before it creates a location. On a time, the service has the last word, by its own clock and the events that it keeps.
func (o *Options) check() error {
	const week, leeway = 7 * 24 * time.Hour, 5 * time.Minute
	age := time.Since(o.AsOf)
	refusal := judge(domain.StockRequest{SKU: "any", OnHand: new(int64(0)), Location: o.ToLocation, Reason: o.Reason})
	switch {
	case notations[o.Decimal] == nil:
		return fmt.Errorf("--decimal is %q: pass point or comma", o.Decimal)
	case o.encoding == nil:
		return fmt.Errorf("--encoding %q is unknown: pass a name such as %s", o.Encoding, usualEncodings)
	case o.Separator != "" && o.separator == 0:
		return fmt.Errorf("--separator is %q: pass one character other than a quote, or tab", o.Separator)
	case o.QuantityColumn != "" && len(o.CountColumns) > 0:
		return errors.New("--quantity-column and --count-columns both name the counts: pass one of them")
	case o.ByLocation && o.ToLocation != "":
		return errors.New("--by-location and --to-location both say where the counts go: pass one of them")
	case !slices.Contains([]string{"", countsOnHand, countsAvailable}, o.Counts):
		return fmt.Errorf("--counts is %q: pass %s or %s", o.Counts, countsOnHand, countsAvailable)
	case refusal != nil:
		return fmt.Errorf("check --to-location and --reason: %w", refusal)
	case !o.AsOf.IsZero() && (age < -leeway || age > week+leeway):
		return fmt.Errorf("--as-of %s is in the future, or more than 7 days ago: check it and its zone", o.AsOf.Format(time.RFC3339))
	}
	return nil
}

// separatorNamed returns 0 for a name that is no separator.
func separatorNamed(name string) rune {
	if name == "tab" || name == `\t` {
		return '\t'
	}
	separator, size := utf8.DecodeRuneInString(name)
	if size != len(name) || separator == utf8.RuneError || strings.ContainsAny(name, "\"\r\n") {
		return 0
	}
	return separator
}
