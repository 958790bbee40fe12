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

	terms           []termColumn
	priority, sells column // of a row's location

	// What the vendor says about its counts. None of it applies to a column that the vendor did not write.
	stockless, unlimited, unsold, parent, child rules
	unavailable                                 column
	countsAvailable                             bool // they leave out the units that orders hold

	// exportMark shows that orderd wrote the file. It is the column of exported counts, even if --overwrite ignores those.
	exportMark column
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
	l = layout{header: h, exportMark: first(h.having(exportedHeaders))}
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
	l.terms, err = l.termColumns()
	if err != nil {
		return l, err
	}
	l.priority, l.sells = first(h.having(priorityHeaders)), first(h.having(sellsHeaders))
	l.byLocation = l.keepsLocationsApart(o)
	if !o.Overwrite {
		const fix = "delete one, or pass --overwrite to ignore them"
		l.exported, err = h.only(h.having(exportedHeaders), "exported counts", fix)
		if err != nil {
			return l, err
		}
	}
	l.applyVendor(o)
	return l, nil
}

// keepsLocationsApart is false only if the sum was asked for, or if neither the shop nor the file has use for more.
func (l layout) keepsLocationsApart(o Options) bool {
	isExported := l.isExport() && l.location.of(l.folded) == locationHeader
	matter := o.severalLocations || isExported || l.priority != 0 || l.sells != 0
	return o.ByLocation || matter && o.ToLocation == "" && (l.location != 0 || l.hasLocationColumns())
}

func (l *layout) applyVendor(o Options) {
	counts, v := l.counts[0], l.vendor
	name := counts.quantity.of(l.folded)
	isVendors := l.isVendorCountColumn(counts.quantity)
	l.countsAvailable = counts.trailing || availableHeaders.has(name) || isVendors && v.available.has(name)
	if isVendors && !o.LiteralCounts {
		l.stockless = l.locate(v.stockless...)
		l.unlimited = l.locate(v.unlimited...)
		l.unsold = l.locate(v.unsold...)
		l.parent = l.locate(v.parent)
		l.child = l.locate(v.child)
		l.unavailable = first(l.having(v.unavailable))
	}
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
	holdsTerm := slices.ContainsFunc(l.terms, func(t termColumn) bool { return t.column == c })
	return holdsCounts || holdsTerm || slices.Contains([]column{l.sku, l.location, l.exported, l.unavailable, l.priority, l.sells}, c)
}

func (l layout) isExport() bool { return l.exportMark != 0 }

func (l layout) hasLocationColumns() bool { return l.counts[0].location != "" }

// marksSKUs reports whether the file is an export, in which an apostrophe that keeps a cell text is no part of it.
func (l layout) marksSKUs() bool { return l.isExport() || l.vendor.name != "" }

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
	if l.terms != nil {
		var headers []string
		for _, t := range l.terms {
			headers = append(headers, t.column.of(l.names))
		}
		text += ", names or terms from " + quoteAll(headers)
	}
	if l.row > 1 {
		text += ", below the header in row " + strconv.Itoa(l.row)
	}
	return text
}
