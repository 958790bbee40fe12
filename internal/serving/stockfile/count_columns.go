package stockfile

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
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

func (h header) prefixedLocations() (found []countColumns) {
	type place struct{ prefix, location string }
	p, columns := h.vendor.Prefixes, map[place]column{}
	for i, name := range h.names {
		for _, prefix := range []string{p.Quantity, p.Recount, p.Enabled} {
			if location := afterPrefix(prefix, name); location != "" {
				columns[place{prefix, locationKey(location)}] = column(i + 1)
			}
		}
	}
	for i, name := range h.names {
		current, recounted := afterPrefix(p.Quantity, name), afterPrefix(p.Recount, name)
		key := locationKey(cmp.Or(current, recounted))
		c := countColumns{quantity: column(i + 1), location: cmp.Or(current, recounted), enabled: columns[place{p.Enabled, key}]}
		if current != "" {
			c.recount = columns[place{p.Recount, key}]
		}
		if current != "" || recounted != "" && columns[place{p.Quantity, key}] == 0 {
			found = append(found, c)
		}
	}
	return found
}

// afterPrefix returns what follows the words of a prefix in a header, or "" if it does not begin with them.
func afterPrefix(prefix, header string) string {
	for word := range strings.SplitSeq(prefix, " ") {
		if word == "" || len(header) <= len(word) || !strings.EqualFold(header[:len(word)], word) {
			return ""
		}
		rest := header[len(word):]
		header = strings.TrimLeftFunc(rest, func(r rune) bool { return unicode.IsSpace(r) || r == '_' })
		if header == rest {
			return ""
		}
	}
	if strings.HasPrefix(header, "[") && strings.HasSuffix(header, "]") {
		return header[1 : len(header)-1]
	}
	return header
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
