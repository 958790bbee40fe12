package stockfile

import (
	"slices"
	"strconv"
	"strings"
)

// A layout says which column holds what.
type layout struct {
	header
	sku, exported, location column
	counts                  []countColumns // one, or one for each location

	// What the vendor says about its counts. None of it applies to a column that the vendor did not write.
	untracked, unsold, parent rules
	unavailable               column

	// isExport is whether orderd wrote the file. It holds even if --overwrite ignores the column that shows it.
	isExport bool
	// byLocation is whether a SKU's locations are kept apart.
	byLocation bool
}

// skuCandidates returns the columns that may hold the SKUs, and whether they were chosen or have a usual header.
func (h header) skuCandidates(o Options) (found []column, usual bool) {
	found = h.find(o.SKUColumn, skuHeaders)
	if found != nil || o.SKUColumn != "" {
		return found, true
	}
	return h.having(slices.Concat(rareSKUHeaders, h.vendor.sku)), false
}

func (h header) layout(o Options) (l layout, err error) {
	l = layout{header: h, isExport: h.having(exportedHeaders) != nil}
	skus, _ := h.skuCandidates(o)
	l.sku, err = h.required(skus, "SKUs", "--sku-column")
	if err != nil {
		return l, err
	}
	l.counts, err = h.countLayout(o)
	if err != nil {
		return l, err
	}
	if slices.ContainsFunc(l.counts, func(c countColumns) bool { return c.quantity == l.sku }) {
		return l, h.problem("column %d cannot hold both SKUs and counts: check --sku-column and --quantity-column", l.sku)
	}
	l.location, err = l.locationColumn(o)
	if err != nil {
		return l, err
	}
	exportedByLocation := l.isExport && l.location.of(l.folded) == locationHeader
	l.byLocation = o.ByLocation || exportedByLocation && o.ToLocation == ""
	if !o.Overwrite {
		const fix = "delete one, or pass --overwrite to ignore them"
		l.exported, err = h.only(h.having(exportedHeaders), "exported counts", fix)
		if err != nil {
			return l, err
		}
	}
	if !o.LiteralCounts && h.isVendorCountColumn(l.counts[0].quantity) {
		l.untracked = h.locate(h.vendor.untracked...)
		l.unsold = h.locate(h.vendor.unsold...)
		l.parent = h.locate(h.vendor.parent)
		l.unavailable = first(h.having(h.vendor.unavailable))
	}
	return l, nil
}

func (l layout) locationColumn(o Options) (column, error) {
	candidates := l.find(o.LocationColumn, locationHeaders)
	switch {
	case l.hasLocationColumns() && o.LocationColumn != "":
		return 0, l.problem("the file has a column for each location: " +
			"leave out --location-column, or pass --quantity-column")
	case l.hasLocationColumns():
		return 0, nil
	case candidates == nil && o.Location == "" && o.LocationColumn == "" && !o.ByLocation:
		return 0, nil
	}
	return l.required(candidates, "locations", "--location-column")
}

// reads reports whether anything is taken from a column.
func (l *layout) reads(c column) bool {
	holdsCounts := slices.ContainsFunc(l.counts, func(counts countColumns) bool {
		return c == counts.quantity || c == counts.recount || c == counts.enabled
	})
	return holdsCounts || c == l.sku || c == l.location || c == l.exported || c == l.unavailable
}

func (l layout) hasLocationColumns() bool { return l.counts[0].location != "" }

// marksSKUs reports whether the file is an export, in which an apostrophe that keeps a cell text is no part of it.
func (l layout) marksSKUs() bool { return l.isExport || l.vendor.name != "" }

// String says how the file was understood, so that a wrong choice is seen.
func (l layout) String() string {
	counts := make([]string, len(l.counts))
	for i, c := range l.counts {
		counts[i] = l.label(c.quantity)
		if c.recount != 0 {
			counts[i] = l.label(c.recount) + " or else " + counts[i]
		}
	}
	text := "SKUs from " + l.label(l.sku) + ", counts from " + strings.Join(counts, " and ")
	if l.location != 0 {
		text += ", locations from " + l.label(l.location)
	}
	if l.row > 1 {
		text += ", below the header in row " + strconv.Itoa(l.row)
	}
	return text
}
