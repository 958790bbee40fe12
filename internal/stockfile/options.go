// Package stockfile moves stock between CSV files and a running service. It
// reads files as shops and spreadsheets save them, and where a file could mean
// two things it names the row, the column and the flag that decides.
package stockfile

import (
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
)

// Options say how to read a file. Each is the flag of the same name, and the zero value suits most files.
type Options struct {
	Encoding  string // of a file with no byte order mark; UTF-8 if empty
	Separator string // one character or "tab"; if empty, the one that reveals a header
	Decimal   string // "point" or "comma"; if empty, a count must mean the same with both

	// A column is named by its header, or by its number counted from 1.
	SKUColumn      string
	QuantityColumn string
	LocationColumn string

	Location string // the only location to read; all are summed if empty
	SkipRows []int

	NoHeader      bool
	RaggedRows    bool // accept rows with more or fewer cells than the header
	LiteralQuotes bool // on a line whose quotes do not pair up, they are text
	LiteralSKUs   bool // take SKUs as they stand, however they look; an export still loses its marks
	Overwrite     bool // ignore exported_on_hand
}

// A dialect is the checked form of the options that say how a file is spelled.
type dialect struct {
	encoding      encoding.Encoding
	separator     rune // 0 until it is known
	numbers       []notation
	literalQuotes bool
}

func (o Options) dialect() (dialect, error) {
	d := dialect{numbers: notations[o.Decimal], literalQuotes: o.LiteralQuotes}
	if d.numbers == nil {
		return d, fmt.Errorf("--decimal is %q: pass point or comma", o.Decimal)
	}
	var err error
	if d.encoding, err = htmlindex.Get(cmp.Or(o.Encoding, "utf-8")); err != nil {
		return d, fmt.Errorf("--encoding %q is unknown: pass a name such as %s", o.Encoding, usualEncodings)
	}
	if d.encoding == unicode.UTF8 {
		// The UTF-8 decoder would replace invalid bytes, which must be refused.
		d.encoding = encoding.Nop
	}
	if o.Separator != "" {
		if d.separator = separatorNamed(o.Separator); d.separator == 0 {
			return d, fmt.Errorf("--separator is %q: pass one character other than a quote, or tab", o.Separator)
		}
	}
	return d, nil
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
