package stockfile

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// A layout says which column holds what.
type layout struct {
	header
	sku, exported, location column
	counts                  []countColumns // one, or one for each location
	terms                   []termColumn
	priority, sells         column // of a row's location

	width     int // the cells that a row must have
	lastCount column

	// What the vendor says about its counts does not apply to a column that the vendor did not write.
	followsVendor   bool
	unavailable     column
	countsAvailable bool // they leave out the units that orders hold

	// exportMark shows that orderd wrote the file. It is the column of exported counts, even if --overwrite ignores those.
	exportMark column
	byLocation bool  // a SKU's locations are kept apart
	doubt      error // the first reason why the header will not do
}

// skuCandidates returns the columns that may hold the SKUs, and whether they were chosen or have a usual header.
func (h header) skuCandidates(o Options) (found []column, usual bool) {
	found = h.find(o.SKUColumn, known.Usual.SKU)
	if found != nil || o.SKUColumn != "" {
		return found, true
	}
	return h.having(slices.Concat(known.Rare.SKU, h.vendor.SKU)), false
}

func (h header) layout(o Options) (layout, error) {
	l := layout{
		header: h, exportMark: h.first(named(exportedHeader)),
		priority: h.first(named(priorityHeader)), sells: h.first(named(sellsHeader)),
	}
	skus, _ := h.skuCandidates(o)
	l.sku = l.required(skus, "SKUs", "--sku-column")
	if l.findCounts(o); l.doubt != nil {
		return l, l.doubt
	}
	for _, c := range l.counts {
		l.lastCount = max(l.lastCount, c.quantity)
		if c.quantity == l.sku {
			l.refuse("column %d cannot hold both SKUs and counts: check --sku-column and --quantity-column", l.sku)
		}
	}
	l.width = max(cmp.Or(filledWidth(h.names), len(h.names)), int(l.sku), int(l.lastCount))
	l.findLocation(o)
	l.findTerms()
	if !o.Overwrite {
		l.exported = l.only(h.having(named(exportedHeader)), "exported counts", "delete one, or pass --overwrite to ignore them")
	}
	l.applyVendor(o)
	return l, l.doubt
}

func (l *layout) refuse(format string, args ...any) {
	if l.doubt == nil {
		l.doubt = l.problem(format, args...)
	}
}

// only returns the one candidate for a role, or the zero column if there is none.
func (l *layout) only(candidates []column, holds, fix string) column {
	if len(candidates) > 1 {
		a, b := candidates[0], candidates[1]
		l.refuse("columns %d (%s) and %d (%s) could both hold the %s: %s", a, quote(a.of(l.names)), b, quote(b.of(l.names)), holds, fix)
	}
	return cmp.Or(candidates...)
}

// required returns the one candidate for a role that the file must have.
func (l *layout) required(candidates []column, holds, flag string) column {
	fix := "name one with " + flag + ", by header or number"
	if len(candidates) == 0 {
		l.refuse("found no column of %s: %s", holds, fix)
	}
	return l.only(candidates, holds, fix)
}

// findLocation keeps locations apart unless the sum was asked for, or neither the shop nor the file has use for more.
func (l *layout) findLocation(o Options) {
	candidates := l.find(o.LocationColumn, known.Usual.Location)
	switch {
	case l.hasLocationColumns() && o.LocationColumn != "":
		l.refuse("the file has a column for each location: leave out --location-column, or pass --quantity-column")
	case l.hasLocationColumns():
	case candidates != nil || o.Location != "" || o.LocationColumn != "" || o.ByLocation:
		l.location = l.required(candidates, "locations", "--location-column")
	}
	isExported := l.isExport() && l.location.of(l.folded) == locationHeader
	matter := o.severalLocations || isExported || l.priority != 0 || l.sells != 0
	l.byLocation = o.ByLocation || matter && o.ToLocation == "" && (l.location != 0 || l.hasLocationColumns())
}

func (l *layout) applyVendor(o Options) {
	read := l.counts[0]
	written, _ := l.countCandidates(Options{})
	isVendors := slices.ContainsFunc(written, func(c countColumns) bool { return c.quantity == read.quantity || c.recount == read.quantity })
	name := read.quantity.of(l.folded)
	l.countsAvailable = read.trailing || known.Usual.Available.has(name) || isVendors && l.vendor.Available.has(name)
	if isVendors && !o.LiteralCounts {
		l.followsVendor, l.unavailable = true, l.first(l.vendor.Unavailable)
	}
}

// reads reports whether anything is taken from a column.
func (l *layout) reads(c column) bool {
	holdsCounts := slices.ContainsFunc(l.counts, func(counts countColumns) bool {
		return c == counts.quantity || c == counts.recount || c == counts.enabled
	})
	holdsTerm := slices.ContainsFunc(l.terms, func(t termColumn) bool { return t.column == c })
	return holdsCounts || holdsTerm || slices.Contains([]column{l.sku, l.location, l.exported, l.unavailable, l.priority, l.sells}, c)
}

func (l *layout) isExport() bool { return l.exportMark != 0 }

func (l *layout) hasLocationColumns() bool { return l.counts[0].location != "" }

// Columns says how the file was understood, so that a wrong choice is seen.
func (s *Sheet) Columns() string {
	l := &s.layout
	var counts, terms []string
	for _, c := range l.counts {
		text := l.label(c.quantity)
		if c.recount != 0 {
			text = l.label(c.recount) + " or else " + text
		}
		counts = append(counts, text)
	}
	for _, t := range l.terms {
		terms = append(terms, t.column.of(l.names))
	}
	text := "SKUs from " + l.label(l.sku) + ", counts from " + strings.Join(counts, " and ")
	add := func(applies bool, remark string) {
		if applies {
			text += ", " + remark
		}
	}
	add(l.location != 0, "locations from "+l.label(l.location))
	add(terms != nil, "names or terms from "+quoteAll(terms))
	add(l.row > 1, "below the header in row "+strconv.Itoa(l.row))
	add(l.byLocation, "location by location")
	add(!l.byLocation && len(s.locations) > 1 && s.options.ToLocation+s.options.Location == "",
		"with its "+plural(len(s.locations), "location")+" summed because the shop has only one (--by-location keeps them apart)")
	add(s.name != "", "in sheet "+quote(s.name))
	add(l.vendor.Name != "", "read as an export from "+l.vendor.Name)
	return text
}
