package stockfile

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// countColumns hold one count of each row.
type countColumns struct {
	quantity column
	recount  column // wins over quantity where it is filled
	enabled  column // says whether the row is sold at the location

	location string // empty unless the file has a column for each location
	trailing bool   // known only by its place, so its header may be any name, and its counts are of available units
}

// columnFor returns the column that holds a row's count.
func (c countColumns) columnFor(cells []string) column {
	if c.recount.of(cells) != "" {
		return c.recount
	}
	return c.quantity
}

// cell returns a row's count as it is written.
func (c countColumns) cell(cells []string) string { return c.columnFor(cells).of(cells) }

// countCandidates returns the columns that may hold the counts, and whether they were chosen or have a usual header.
// They are either one for each location, or alternatives of which only one can be right.
func (h header) countCandidates(o Options) (found []countColumns, usual bool) {
	switch {
	case o.QuantityColumn != "":
		return alternatives(h.chosen(o.QuantityColumn), nil), true
	case len(o.CountColumns) > 0:
		return h.chosenLocations(o.CountColumns), true
	}
	if found = alternatives(h.having(known.Usual.Quantity), h.having(known.Usual.Recount)); found != nil {
		return found, true
	}
	if found = slices.Concat(h.prefixedLocations(), h.trailingLocations()); found != nil {
		return found, false
	}
	return alternatives(h.having(slices.Concat(known.Rare.Quantity, h.vendor.Quantity)), h.having(h.vendor.Recount)), false
}

func alternatives(quantities, recounts []column) (found []countColumns) {
	if len(quantities) == 1 && len(recounts) == 1 {
		return []countColumns{{quantity: quantities[0], recount: recounts[0]}}
	}
	for _, c := range slices.Concat(quantities, recounts) {
		found = append(found, countColumns{quantity: c})
	}
	return found
}

// chosenLocations returns nothing unless the header has them all.
func (h header) chosenLocations(options []string) (found []countColumns) {
	for _, option := range options {
		columns := h.chosen(option)
		if columns == nil {
			return nil
		}
		for _, c := range columns {
			found = append(found, countColumns{quantity: c, location: cmp.Or(c.of(h.names), h.label(c))})
		}
	}
	return found
}

func (h header) prefixedLocations() []countColumns {
	found, quantities := h.prefixed(h.vendor.Prefixes.Quantity)
	recounted, recounts := h.prefixed(h.vendor.Prefixes.Recount)
	_, enabled := h.prefixed(h.vendor.Prefixes.Enabled)
	for i, c := range found {
		key := locationKey(c.location)
		found[i].recount, found[i].enabled = recounts[key], enabled[key]
	}
	for _, c := range recounted {
		if key := locationKey(c.location); quantities[key] == 0 {
			c.enabled = enabled[key]
			found = append(found, c)
		}
	}
	slices.SortFunc(found, func(a, b countColumns) int { return cmp.Compare(a.quantity, b.quantity) })
	return found
}

// prefixed returns the columns whose header is the words of a prefix and then a location, which may be in brackets.
func (h header) prefixed(prefix string) (found []countColumns, byKey map[string]column) {
	if prefix == "" {
		return nil, nil
	}
	form := regexp.MustCompile(`(?is)^` + strings.ReplaceAll(prefix+" ", " ", `[\s\pZ_]+`) + `(?:\[(.*)\]|(.*))$`)
	byKey = map[string]column{}
	for i, name := range h.names {
		if match := form.FindStringSubmatch(name); match != nil && match[1]+match[2] != "" {
			c := countColumns{quantity: column(i + 1), location: match[1] + match[2]}
			found, byKey[locationKey(c.location)] = append(found, c), c.quantity
		}
	}
	return found, byKey
}

func (h header) trailingLocations() (found []countColumns) {
	last := h.first(h.vendor.LocationsAfter)
	if last == 0 || h.first(h.vendor.NotLocations) != 0 {
		return nil
	}
	for _, c := range h.where(func(c column) bool { return c > last && c.of(h.names) != "" }) {
		found = append(found, countColumns{quantity: c, location: c.of(h.names), trailing: true})
	}
	return found
}

// findCounts settles which columns of counts are read.
func (l *layout) findCounts(o Options) {
	counts, _ := l.countCandidates(o)
	switch {
	case counts == nil && len(o.CountColumns) > 0:
		l.refuse("not all of --count-columns %s are there: name each by header or number", quoteAll(o.CountColumns))
	case counts == nil:
		l.refuse("found no column of counts: name one with --quantity-column, by header or number, " +
			"or one for each location with --count-columns")
	case counts[0].location != "":
		l.selectLocations(counts, o.Location)
	case len(counts) > 1:
		l.required([]column{counts[0].quantity, counts[1].quantity}, "counts", "--quantity-column")
	default:
		l.counts = counts
	}
}

// selectLocations takes the columns of the only location that is wanted, or of all if none is named.
func (l *layout) selectLocations(all []countColumns, only string) {
	const fix = "name the locations' columns with --count-columns"
	seen := map[string]column{}
	for _, c := range all {
		switch key := locationKey(c.location); {
		case only != "" && key != locationKey(only):
		case only == "" && totalLabel.MatchString(c.location):
			l.refuse("column %d (%s) looks like the sum of other locations: %s", c.quantity, l.label(c.quantity), fix)
		case seen[key] != 0:
			l.refuse("columns %d and %d are both of the location %s: %s", seen[key], c.quantity, quote(c.location), fix)
		default:
			seen[key] = c.quantity
			l.counts = append(l.counts, c)
		}
	}
	if l.counts == nil {
		l.refuse("no column is of --location %s", quote(only))
	}
}
