package stockfile

import (
	_ "embed"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

//go:embed vendors.yaml
var vendorsYAML string

// known is all that is known about headers, and about the exports of shops.
var known struct {
	Usual, Rare struct{ SKU, Quantity, Recount, Available, Location names }
	Vendors     []*vendor
}

func init() {
	decoder := yaml.NewDecoder(strings.NewReader(vendorsYAML))
	decoder.KnownFields(true)
	if err := decoder.Decode(&known); err != nil {
		panic(err)
	}
}

// A vendor is what is known about the exports of one kind of shop. The zero vendor is that of any other file.
type vendor struct {
	Name string // empty if several systems write such files
	// A file is this vendor's if it has any of the signs, or one header from each of the hints.
	Signs names
	Hints []names

	// Headers and words that have this meaning in this vendor's files only.
	SKU, Quantity, Recount names
	Zero                   words
	NoLimit                words `yaml:"no_limit"`
	DecimalPoint           bool  `yaml:"decimal_point"` // 4.000 is 4

	Available   names // the columns of counts that leave out the units that orders hold
	Unavailable names // the column of units that are on hand but cannot be sold

	// These hold whatever a row's count says.
	Stockless []rule // rows that are no product, or whose stock is another row's or another company's
	Unlimited []rule // rows that the shop sells without counting them
	Unsold    []rule // rows whose units the shop does not sell
	Parent    []rule // a row that the rows below it belong to
	Child     []rule // one of those, which shows that its parent has no stock of its own

	// A file with no column of counts may have one for each location. Their headers are either a prefix
	// and the location's name, or all that follow a certain header, if none is of another kind.
	Prefixes       struct{ Quantity, Recount, Enabled string }
	LocationsAfter names `yaml:"locations_after"`
	NotLocations   names `yaml:"not_locations"`

	ListsSKUs bool `yaml:"lists_skus"` // a cell may hold several SKUs between commas, and one count for them all
	SumsRows  bool `yaml:"sums_rows"`  // the rows of a SKU are parts of its count
}

func vendorOf(h header) *vendor {
	lacks := func(wanted names) bool { return h.first(wanted) == 0 }
	for _, v := range known.Vendors {
		if !lacks(v.Signs) || v.Hints != nil && !slices.ContainsFunc(v.Hints, lacks) {
			return v
		}
	}
	return &vendor{}
}

// words are the contents of cells, in any letter case.
type words []string

// The words that any shop may use.
var (
	noCount = words{"", "not stocked", "parent"}
	noLimit = words{"unlimited", "∞", "not tracked", "untracked"}
	no      = words{"0", "n", "no", "false"}
	yes     = words{"1", "y", "yes", "true"}
)

func (w words) has(cell string) bool {
	// A program that has saved the file may have written the word 0 as 0.00.
	digit := strings.TrimRight(cell, "0")
	if len(digit) == 2 && strings.ContainsAny(digit[1:], ".,") {
		cell = digit[:1]
	}
	return slices.ContainsFunc(w, func(word string) bool { return strings.EqualFold(word, cell) })
}

// A rule matches the rows that meet all of its clauses.
type rule []*clause

// A clause asks one thing of a row's cell in a column.
type clause struct {
	In       names
	Is       words
	IsNot    words `yaml:"is_not"`
	ParentIs words `yaml:"parent_is"`
	AsParent bool  `yaml:"as_parent"` // it is filled, and the same as the parent's
}

// matches reports whether any of the vendor's rules matches the row at hand.
func (r *reader) matches(rules []rule) bool {
	isMet := func(clauses rule) bool { return !slices.ContainsFunc(clauses, r.fails) }
	return r.layout.followsVendor && slices.ContainsFunc(rules, isMet)
}

func (r *reader) fails(c *clause) bool {
	in, located := r.ruleColumns[c]
	if !located {
		in = r.layout.first(c.In)
		r.ruleColumns[c] = in
	}
	cell := in.of(r.cells)
	switch {
	case c.IsNot != nil:
		return c.IsNot.has(cell)
	case in == 0: // A column that the file lacks cannot say anything.
		return true
	case c.ParentIs != nil:
		return !c.ParentIs.has(in.of(r.parent))
	case c.AsParent:
		return cell == "" || cell != in.of(r.parent)
	}
	return !c.Is.has(cell)
}
