package stockfile

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// The headers that are recognised, as fold leaves them. "Available" is not
// among them: it leaves out the units that orders hold.
var (
	skuHeaders = []string{"sku", "variantsku", "productsku", "itemsku", "skucode", "商品编码", "sku编码", "货号"}

	quantityHeaders = []string{
		"onhand", "onhandcurrent", "quantity", "qty", "stock", "stockquantity", "stockqty", "stockonhand", "quantityonhand",
		"qtyonhand", "quantityonstock", "inventoryquantity", "variantinventoryqty", "库存", "库存数量", "数量",
	}
	recountHeaders  = []string{"onhandnew"}
	exportedHeaders = []string{"exportedonhand"}
	locationHeaders = []string{"location", "locationname", "sourcecode", "warehouse", "仓库"}
)

// fold drops what does not tell headers apart: case, width, spaces and
// punctuation. A question mark stays, because "Stock?" is not a count.
func fold(header string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '?' {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKC.String(header))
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
	row   int
	names []string
}

// find returns the columns that chosen names or, if it is empty, those with a usual header.
func (h header) find(chosen string, usual []string) []column {
	if chosen != "" {
		if found := h.where(func(name string) bool { return name == chosen }); found != nil {
			return found
		}
		if n, err := strconv.Atoi(chosen); err == nil && n >= 1 && n <= len(h.names) {
			return []column{column(n)}
		}
		usual = []string{fold(chosen)}
	}
	return h.where(func(name string) bool { return name != "" && slices.Contains(usual, fold(name)) })
}

func (h header) where(matches func(name string) bool) (found []column) {
	for i, name := range h.names {
		if matches(name) {
			found = append(found, column(i+1))
		}
	}
	return found
}

// counts returns the candidates for the column of counts, and for the column that wins over it where filled.
func (h header) counts(chosen string) (quantity, recount []column) {
	quantity = h.find(chosen, quantityHeaders)
	if chosen != "" {
		return quantity, nil
	}
	if recount = h.find("", recountHeaders); quantity == nil || len(recount) > 1 {
		return append(quantity, recount...), nil
	}
	return quantity, recount
}

// repeatedBy reports whether a row is this header again, as in files that were joined or paged.
func (h header) repeatedBy(cells []string) bool {
	return slices.EqualFunc(h.names[:filledWidth(h.names)], cells[:filledWidth(cells)], func(a, b string) bool { return fold(a) == fold(b) })
}

// A layout says which column holds what.
type layout struct {
	header
	sku, quantity, recount, exported, location column

	// isExport is whether orderd wrote the file. It holds even if --overwrite ignores the column that shows it.
	isExport bool
}

func (h header) layout(o Options) (layout, error) {
	quantity, recount := h.counts(o.QuantityColumn)
	exported := h.find("", exportedHeaders)
	l := layout{header: h, isExport: exported != nil}
	if o.Overwrite {
		exported = nil
	}
	for _, role := range []struct {
		into       *column
		candidates []column
		required   bool
		holds, fix string
	}{
		{&l.sku, h.find(o.SKUColumn, skuHeaders), true, "SKUs", "name one with --sku-column, by header or number"},
		{&l.quantity, quantity, true, "counts", "name one with --quantity-column, by header or number"},
		{&l.location, h.find(o.LocationColumn, locationHeaders), o.Location+o.LocationColumn != "", "locations", "name one with --location-column, by header or number"},
		{&l.exported, exported, false, "exported counts", "delete one, or pass --overwrite to ignore them"},
		{into: &l.recount, candidates: recount},
	} {
		switch {
		case len(role.candidates) == 1:
			*role.into = role.candidates[0]
		case len(role.candidates) > 1:
			a, b := role.candidates[0], role.candidates[1]
			return l, h.problem("columns %d (%s) and %d (%s) could both hold the %s: %s", a, quote(a.of(h.names)), b, quote(b.of(h.names)), role.holds, role.fix)
		case role.required:
			return l, h.problem("found no column of %s: %s", role.holds, role.fix)
		}
	}
	if l.sku == l.quantity {
		return l, h.problem("column %d cannot hold both SKUs and counts: check --sku-column and --quantity-column", l.sku)
	}
	return l, nil
}

func (h header) problem(format string, args ...any) error {
	if h.row == 0 {
		return fmt.Errorf(format, args...)
	}
	return &Problem{Row: h.row, Err: fmt.Errorf("%s. The headers are %s", fmt.Sprintf(format, args...), quoteAll(h.names))}
}

// counted returns the column that holds a row's count.
func (l layout) counted(cells []string) column {
	if l.recount.of(cells) != "" {
		return l.recount
	}
	return l.quantity
}
