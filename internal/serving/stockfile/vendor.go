package stockfile

import (
	"slices"
	"strings"
)

// A vendor is what is known about the exports of one kind of shop. The zero vendor is that of any other file.
type vendor struct {
	name string // empty if several systems write such files
	// A file is this vendor's if it has any of the signs, or one header from each of the hints.
	signs names
	hints []names

	// Headers and words that have this meaning in this vendor's files only.
	sku, quantity, recount names
	noLimit, zero          words
	decimalPoint           bool // 4.000 is 4

	available   names // the columns of counts that leave out the units that orders hold
	unavailable names // the column of units that are on hand but cannot be sold

	// These hold whatever a row's count says.
	stockless []rule // rows that are no product, or whose stock is another row's or another company's
	unlimited []rule // rows that the shop sells without counting them
	unsold    []rule // rows whose units the shop does not sell
	parent    rule   // a row that the rows below it belong to
	child     rule   // one of those, which shows that its parent has no stock of its own

	// A file with no column of counts may have one for each location. Their headers either
	// begin with a prefix, or are all that follow a certain header, if none is of another kind.
	prefixes                     locationPrefixes
	locationsAfter, notLocations names

	listsSKUs bool // a cell may hold several SKUs between commas, and one count for them all
	sumsRows  bool // the rows of a SKU are parts of its count
}

// locationPrefixes come before a location's name in the headers of its columns.
type locationPrefixes struct{ quantity, recount, enabled string }

func vendorOf(h header) *vendor {
	lacks := func(wanted names) bool { return h.having(wanted) == nil }
	for _, v := range vendors {
		if !lacks(v.signs) || v.hints != nil && !slices.ContainsFunc(v.hints, lacks) {
			return v
		}
	}
	return &vendor{}
}

// words are the contents of cells, in any letter case.
type words []string

func (w words) has(cell string) bool {
	// A program that has saved the file may have written the word 0 as 0.00.
	digit := strings.TrimRight(cell, "0")
	if len(digit) == 2 && strings.ContainsAny(digit[1:], ".,") {
		cell = digit[:1]
	}
	return slices.ContainsFunc(w, func(word string) bool { return strings.EqualFold(word, cell) })
}

// A rule matches the rows that meet all of its clauses.
type rule []clause

// A clause asks whether a row's cell is one of some words.
type clause struct {
	headers  names
	words    words
	negated  bool
	ofParent bool
	asParent bool   // the one word is the parent's cell
	column   column // in one file; see [header.locate]
}

func is(headers names, w ...string) clause { return clause{headers: headers, words: w} }

func isNot(headers names, w ...string) clause {
	return clause{headers: headers, words: w, negated: true}
}

func parentIs(headers names, w ...string) clause {
	return clause{headers: headers, words: w, ofParent: true}
}

func isAsParent(headers names) clause { return clause{headers: headers, asParent: true} }

// rules are ready for use on the rows of one file.
type rules []rule

// locate finds the columns of the rules. A column that the file lacks cannot say anything,
// so a rule that needs a word from it is dropped, and to a negated clause it is blank.
func (h header) locate(all ...rule) (located rules) {
	for _, r := range all {
		r = slices.Clone(r)
		for i := range r {
			r[i].column = first(h.having(r[i].headers))
		}
		lacksColumn := slices.ContainsFunc(r, func(c clause) bool { return c.column == 0 && !c.negated })
		if len(r) > 0 && !lacksColumn {
			located = append(located, r)
		}
	}
	return located
}

// match reports whether any of the rules matches a row.
func (all rules) match(cells, parent []string) bool {
	fails := func(c clause) bool {
		switch {
		case c.ofParent:
			return c.words.has(c.column.of(parent)) == c.negated
		case c.asParent:
			return c.column.of(cells) == "" || c.column.of(cells) != c.column.of(parent)
		}
		return c.words.has(c.column.of(cells)) == c.negated
	}
	return slices.ContainsFunc(all, func(r rule) bool { return !slices.ContainsFunc(r, fails) })
}
