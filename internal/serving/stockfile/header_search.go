package stockfile

import (
	"cmp"
	"errors"
	"io"
	"slices"
)

// maxTitleRows is how far down a header may be.
const maxTitleRows = 100

var errEmptyFile = errors.New(`the file is empty: it needs a header such as "sku,on_hand", and a row for each SKU`)

// A fit says how well a row would do as the header.
type fit int

const (
	hasNeither fit = iota // of the columns of SKUs and of counts
	hasOne
	hasBoth
	// A vendor's template may have labels for people in a row above its real header.
	hasBothAsUsual
)

// A guess is the row of a table that looks most like a header.
type guess struct {
	header
	fit    fit
	unread error // the first row on the way that could not be read
}

func (g guess) compare(other guess) int {
	if g.fit >= hasBoth && g.fit == other.fit && g.row != other.row {
		return cmp.Compare(other.row, g.row)
	}
	return cmp.Or(cmp.Compare(g.fit, other.fit), cmp.Compare(filledWidth(g.names), filledWidth(other.names)))
}

// guessHeader reads down to the first row that has both needed columns.
func guessHeader(t table, o Options) (guess, error) {
	var best guess
	for range maxTitleRows + 1 {
		row, cells, err := t.next()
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
		g := guess{header: newHeader(row, cells), unread: best.unread}
		var isData bool
		g.fit, isData = g.rateFit(o)
		if isData {
			return g, nil
		}
		if g.compare(best) > 0 {
			best = g
		}
		if best.fit == hasBothAsUsual {
			break
		}
	}
	return best, nil
}

// rateFit looks for the needed columns in a row. Columns chosen by number match
// any row, so it also looks for what no header holds: a count, or a blank.
func (h header) rateFit(o Options) (f fit, isData bool) {
	skus, usualSKUs := h.skuCandidates(o)
	counts, usualCounts := h.countCandidates(o)
	switch {
	case skus == nil && counts == nil, len(h.names) == 1 && (o.SKUColumn == "1" || o.QuantityColumn == "1"):
		return hasNeither, false
	case skus == nil || counts == nil:
		return hasOne, false
	}
	name := counts[0].quantity.of(h.names)
	mayBeNumber := name == o.QuantityColumn || slices.Contains(o.CountColumns, name) || counts[0].trailing
	isData = isNumber(name) && !mayBeNumber
	switch {
	case !o.NoHeader && (isData || name == ""):
		return hasNeither, isData
	case usualSKUs && usualCounts:
		return hasBothAsUsual, false
	}
	return hasBoth, false
}

// layout returns the columns under the best guess, or the reason why it will not do.
func (g guess) layout(o Options) (layout, error) {
	switch {
	case g.fit < hasBoth && g.unread != nil:
		return layout{}, g.unread
	case g.names == nil:
		return layout{}, errEmptyFile
	case o.NoHeader:
		return newHeader(0, make([]string, len(g.names))).layout(o)
	case g.fit == hasNeither:
		return layout{}, g.problem("found no columns of SKUs and counts: " +
			"name them with --sku-column and --quantity-column, " +
			"pass --no-header if this row is data, or pass --separator if it is split wrongly")
	}
	return g.header.layout(o)
}
