package audit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/orderd/orderd/domain"
)

// A Check is one kind of agreement that a store must show.
type Check string

// The checks. Their names are printed, and docs/backup.md explains them.
const (
	Records    Check = "records"    // each record is readable and well formed
	Reserved   Check = "reserved"   // a level's reserved units are those of the open orders
	Counts     Check = "counts"     // the counts of an item, and of a level, are the sum of its events
	Levels     Check = "levels"     // items and locations agree with their levels
	Components Check = "components" // items agree with the lists of components
	Units      Check = "units"      // what an order holds, has shipped and has taken back adds up
	Feed       Check = "feed"       // events are numbered without gaps
	History    Check = "history"    // an order agrees with its events
	Limits     Check = "limits"     // a customer's count is the units that they ordered
	Claims     Check = "claims"     // the lines, the backorders and the unpaid units are those of the orders
	Receipts   Check = "receipts"   // a live receipt's order exists
	Indexes    Check = "indexes"    // indexes list the records, and nothing else
	Holds      Check = "holds"      // a running service released the holds that lapsed
)

// A Breach is one place where a store is wrong.
type Breach struct {
	Tenant domain.Tenant
	Check  Check
	Text   string
}

// A Report is what an audit found.
type Report struct {
	Tenants, Items, Orders, Events, Receipts int // how many were checked

	Breaches []Breach
	Unlisted int // at least this many more were found

	// Lapsed counts the holds that are past their grace, but that no service is known to have had the time to release.
	Lapsed int

	listed    map[Check]int
	maxListed int
}

func (r *Report) add(b Breach) {
	if r.listed[b.Check] == r.maxListed {
		r.Unlisted++
		return
	}
	if r.listed == nil {
		r.listed = make(map[Check]int)
	}
	r.listed[b.Check]++
	r.Breaches = append(r.Breaches, b)
}

// Corrupt reports whether a breach shows wrong records. A late hold shows only a slow service.
func (r Report) Corrupt() bool {
	return slices.ContainsFunc(r.Breaches, func(b Breach) bool { return b.Check != Holds })
}

// String gives a line for each breach, and ends with the verdict.
func (r Report) String() string {
	var text strings.Builder
	for _, b := range r.Breaches {
		fmt.Fprintf(&text, "breach: tenant %s: %s: %s\n", b.Tenant, b.Check, b.Text)
	}
	if r.Unlisted > 0 {
		fmt.Fprintf(&text, "and at least %d more: each check lists its first %d; raise --max-listed to see more\n",
			r.Unlisted, r.maxListed)
	}
	if r.Lapsed > 0 {
		fmt.Fprintf(&text, "note: %d hold(s) lapsed, and no service has run for --grace since; orderd serve releases them\n",
			r.Lapsed)
	}
	verdict := "no breach"
	if len(r.Breaches) > 0 {
		verdict = fmt.Sprintf("%d breach(es)", len(r.Breaches)+r.Unlisted)
	}
	fmt.Fprintf(&text, "%s in %d tenant(s): %d items, %d orders, %d events, %d live receipts",
		verdict, r.Tenants, r.Items, r.Orders, r.Events, r.Receipts)
	return text.String()
}
