package stockfile

import (
	"cmp"
	"errors"
	"io"
	"slices"
	"strings"
)

// maxTitleRows is how far down a header may be.
const maxTitleRows = 100

var (
	usualSeparators = []rune{',', ';', '\t', '|'}
	errEmptyFile    = errors.New(`the file is empty: it needs a header such as "sku,on_hand", and a row for each SKU`)
)

// A guess is the row that looks most like a header when a file is split at one separator.
type guess struct {
	header
	separator rune
	known     int   // how many of the two needed columns it has
	unread    error // the first row on the way that could not be read
}

func (g guess) compare(other guess) int {
	if g.known == 2 && other.known == 2 && g.row != other.row {
		return cmp.Compare(other.row, g.row)
	}
	return cmp.Or(cmp.Compare(g.known, other.known), cmp.Compare(filledWidth(g.names), filledWidth(other.names)))
}

// findLayout returns the file's separator and columns.
func findLayout(file *io.SectionReader, d dialect, o Options) (rune, layout, error) {
	if o.NoHeader {
		o.SKUColumn, o.QuantityColumn = cmp.Or(o.SKUColumn, "1"), cmp.Or(o.QuantityColumn, "2")
	}
	var guesses []guess
	for _, d.separator = range separators(file, d) {
		g, err := guessHeader(newTable(fromStart(file), d), o)
		if err != nil {
			return 0, layout{}, err
		}
		guesses = append(guesses, g)
	}
	best := slices.MaxFunc(guesses, guess.compare)
	switch {
	case best.known < 2 && best.unread != nil:
		return 0, layout{}, best.unread
	case best.names == nil:
		return 0, layout{}, errEmptyFile
	case o.NoHeader:
		best.header = header{names: make([]string, len(best.names))}
	case best.known == 0:
		return 0, layout{}, best.problem("found no columns of SKUs and counts: name them with --sku-column and --quantity-column, " +
			"pass --no-header if this row is data, or pass --separator if it is split wrongly")
	}
	l, err := best.layout(o)
	return best.separator, l, err
}

func fromStart(file *io.SectionReader) *io.SectionReader {
	return io.NewSectionReader(file, 0, file.Size())
}

// separators returns those worth trying: the one given, the one on Excel's "sep=" line, or the usual ones.
func separators(file *io.SectionReader, d dialect) []rune {
	if d.separator != 0 {
		return []rune{d.separator}
	}
	d.separator = ','
	// A line that cannot be read names no separator, and the search for the header reports it.
	line, _ := newTable(fromStart(file), d).lines.ReadString('\n')
	if name, ok := strings.CutPrefix(strings.ToLower(strings.Trim(line, "\"\n")), "sep="); ok && separatorNamed(name) != 0 {
		return []rune{separatorNamed(name)}
	}
	return usualSeparators
}

// guessHeader reads down to the first row that has both needed columns.
func guessHeader(t *table, o Options) (guess, error) {
	best := guess{separator: t.separator}
	for range maxTitleRows + 1 {
		cells, err := t.next()
		switch {
		case errors.Is(err, io.EOF):
			return best, nil
		case errors.Is(err, errStrayQuote):
			// The quote may be in a title, or only look stray because this is the wrong separator.
			best.unread = cmp.Or(best.unread, err)
			continue
		case errors.Is(err, errLongRow):
			best.unread = cmp.Or(best.unread, err)
			return best, nil
		case err != nil:
			return best, err
		}
		g := guess{header: header{t.row, cells}, separator: t.separator, unread: best.unread}
		var isData bool
		if g.known, isData = g.rate(o); isData {
			return g, nil
		}
		if g.compare(best) > 0 {
			best = g
		}
		if best.known == 2 {
			break
		}
	}
	return best, nil
}

// rate counts the needed columns that a row names. Columns chosen by number
// match any row, so it also looks for what no header holds: a count, or a blank.
func (h header) rate(o Options) (known int, isData bool) {
	sku := h.find(o.SKUColumn, skuHeaders)
	quantity, _ := h.counts(o.QuantityColumn)
	known = min(len(sku), 1) + min(len(quantity), 1)
	if len(h.names) == 1 && (o.SKUColumn == "1" || o.QuantityColumn == "1") {
		return 0, false
	}
	if known < 2 || o.NoHeader {
		return known, false
	}
	name := quantity[0].of(h.names)
	if isData = name != o.QuantityColumn && isNumber(name); isData || name == "" {
		return 0, isData
	}
	return known, false
}
