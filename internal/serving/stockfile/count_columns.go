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
func (c countColumns) cell(cells []string) string {
	return c.columnFor(cells).of(cells)
}

// countCandidates returns the columns that may hold the counts, and whether they were chosen or have a usual header.
// They are either one for each location, or alternatives of which only one can be right.
func (h header) countCandidates(o Options) (found []countColumns, usual bool) {
	switch {
	case o.QuantityColumn != "":
		return alternatives(h.chosen(o.QuantityColumn), nil), true
	case len(o.CountColumns) > 0:
		return h.chosenLocations(o.CountColumns), true
	}
	found = alternatives(h.having(quantityHeaders), h.having(recountHeaders))
	if found != nil {
		return found, true
	}
	found = slices.Concat(h.prefixedLocations(), h.trailingLocations())
	if found != nil {
		return found, false
	}
	quantities := h.having(slices.Concat(rareQuantityHeaders, h.vendor.quantity))
	return alternatives(quantities, h.having(h.vendor.recount)), false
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
	prefixes := h.vendor.prefixes
	quantities := h.byLocationAfter(prefixes.quantity)
	recounts := h.byLocationAfter(prefixes.recount)
	enabled := h.byLocationAfter(prefixes.enabled)
	for i, name := range h.names {
		c := countColumns{quantity: column(i + 1)}
		current := afterPrefix(prefixes.quantity, name)
		recounted := afterPrefix(prefixes.recount, name)
		switch {
		case current != "":
			c.location = current
			c.recount = recounts[locationKey(current)]
		case recounted != "" && quantities[locationKey(recounted)] == 0:
			c.location = recounted
		default:
			continue
		}
		c.enabled = enabled[locationKey(c.location)]
		found = append(found, c)
	}
	return found
}

// byLocationAfter returns the columns whose header is a prefix and a location, by that location's key.
func (h header) byLocationAfter(prefix string) map[string]column {
	columns := map[string]column{}
	for i, name := range h.names {
		if location := afterPrefix(prefix, name); location != "" {
			columns[locationKey(location)] = column(i + 1)
		}
	}
	return columns
}

// afterPrefix returns what follows the words of a prefix in a header, or "" if it does not begin with them.
func afterPrefix(prefix, header string) string {
	if prefix == "" {
		return ""
	}
	for word := range strings.FieldsSeq(prefix) {
		if len(header) <= len(word) || !strings.EqualFold(header[:len(word)], word) {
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
	last := first(h.having(h.vendor.locationsAfter))
	if last == 0 || h.having(h.vendor.notLocations) != nil {
		return nil
	}
	trailing := h.where(func(c column) bool { return c > last && c.of(h.names) != "" })
	for _, c := range trailing {
		found = append(found, countColumns{quantity: c, location: c.of(h.names), trailing: true})
	}
	return found
}

// isVendorCountColumn reports whether a column is one that holds counts in the files of the header's vendor.
func (h header) isVendorCountColumn(quantity column) bool {
	known, _ := h.countCandidates(Options{})
	return slices.ContainsFunc(known, func(c countColumns) bool {
		return c.quantity == quantity || c.recount == quantity
	})
}

// countLayout settles which columns of counts are read.
func (h header) countLayout(o Options) ([]countColumns, error) {
	counts, _ := h.countCandidates(o)
	switch {
	case counts == nil && len(o.CountColumns) > 0:
		return nil, h.problem("not all of --count-columns %s are there: name each by header or number",
			quoteAll(o.CountColumns))
	case counts == nil:
		return nil, h.problem("found no column of counts: name one with --quantity-column, by header or number, " +
			"or one for each location with --count-columns")
	case counts[0].location != "":
		return h.selectLocations(counts, o.Location)
	}
	var candidates []column
	for _, c := range counts {
		candidates = append(candidates, c.quantity)
	}
	_, err := h.required(candidates, "counts", "--quantity-column")
	return counts, err
}

// selectLocations returns the columns of the only location that is wanted, or of all if none is named.
func (h header) selectLocations(all []countColumns, only string) (selected []countColumns, err error) {
	const fix = "name the locations' columns with --count-columns"
	seen := map[string]column{}
	for _, c := range all {
		key := locationKey(c.location)
		switch {
		case only != "" && key != locationKey(only):
			continue
		case only == "" && totalLabel.MatchString(c.location):
			return nil, h.problem("column %d (%s) looks like the sum of other locations: %s",
				c.quantity, h.label(c.quantity), fix)
		case seen[key] != 0:
			return nil, h.problem("columns %d and %d are both of the location %s: %s",
				seen[key], c.quantity, quote(c.location), fix)
		}
		seen[key] = c.quantity
		selected = append(selected, c)
	}
	if selected == nil {
		return nil, h.problem("no column is of --location %s", quote(only))
	}
	return selected, nil
}
