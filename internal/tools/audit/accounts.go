package audit

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/index"
)

// An account is a number that the store states in one place and implies in others.
type account struct {
	kind   accountKind
	sku    string
	name   string // a location, a customer, a parcel's ref or an index's term
	order  domain.OrderID
	number uint64 // an order's version, or the number under which an index lists something
	index  *index.Index
}

type accountKind int

const (
	reservedByOrders accountKind = iota
	reservedByEvents
	onHandByEvents
	reservedByLevels
	onHandByLevels
	levelsOfLocation
	componentLists
	usesAsComponent
	unitsByOrders
	eventsOfVersion
	eventsOfShipment
	eventsOfVoid
	eventsOfReturn
	indexEntries
	claimsByOrders
	accountKinds
)

// heldAt is the same account for a plain item and for a level at the default location, since orders do not tell them apart.
func heldAt(sku, location string) account {
	if location == domain.DefaultLocation {
		location = ""
	}
	return account{kind: reservedByOrders, sku: sku, name: location}
}

type sides struct{ stated, implied int64 }

// An imbalance is an account whose two sides differ.
type imbalance struct {
	account
	sides
}

func compareImbalances(x, y imbalance) int {
	return cmp.Or(cmp.Compare(x.kind, y.kind), cmp.Compare(x.sku, y.sku), cmp.Compare(x.name, y.name),
		slices.Compare(x.order[:], y.order[:]), cmp.Compare(x.number, y.number))
}

func (m imbalance) describe() (Check, string) {
	differs := func(subject, format string) string {
		return subject + " " + fmt.Sprintf(format, m.stated, m.implied)
	}
	switch m.kind {
	case reservedByOrders:
		return Reserved, differs(m.stock(), "has %d reserved, and its open orders hold %d")
	case reservedByEvents:
		return Counts, differs(m.stock(), "has %d reserved, and its events add up to %d")
	case onHandByEvents:
		return Counts, differs(m.stock(), "has %d on hand, and its events add up to %d")
	case reservedByLevels:
		return Levels, differs(m.stock(), "has %d reserved, and its levels add up to %d")
	case onHandByLevels:
		return Levels, differs(m.stock(), "has %d on hand, and its levels add up to %d")
	case levelsOfLocation:
		return Levels, differs(fmt.Sprintf("location %q", m.name), "counts %d level(s), and has %d")
	case componentLists:
		return Components, differs(m.stock(), "should have %d list(s) of components, and has %d")
	case usesAsComponent:
		return Components, differs(m.stock(), "counts %d use(s) as a component, and has %d")
	case unitsByOrders:
		return Limits, fmt.Sprintf("customer %q is counted %d of SKU %q, and has ordered %d",
			m.name, m.stated, m.sku, m.implied)
	case eventsOfShipment:
		return History, fmt.Sprintf("order %s has %d events for its shipment %q", m.order, m.implied, m.name)
	case eventsOfVoid:
		return History, fmt.Sprintf("order %s has %d events for voiding its shipment %q", m.order, m.implied, m.name)
	case eventsOfReturn:
		return History, fmt.Sprintf("order %s has %d events for its return %q", m.order, m.implied, m.name)
	case claimsByOrders:
		return Claims, differs(fmt.Sprintf("SKU %q", m.sku), "counts %d, and should %d, ") + m.name
	case indexEntries:
		return Indexes, differs("the "+m.index.Title+" lists "+m.listed(), "%d time(s), and should %d")
	default:
		return History, fmt.Sprintf("order %s has %d events for its version %d", m.order, m.implied, m.number)
	}
}

// stock names an item, or one of its levels.
func (a account) stock() string {
	if a.name == "" {
		return fmt.Sprintf("SKU %q", a.sku)
	}
	return fmt.Sprintf("SKU %q at %q", a.sku, a.name)
}

// listed names an entry of an index.
func (a account) listed() string {
	switch a.index {
	case index.History:
		return fmt.Sprintf("event %d under order %x", a.number, a.name)
	case index.Movements, index.Handovers:
		return fmt.Sprintf("event %d under %q", a.number, a.name)
	default:
		return fmt.Sprintf("order %s of event %d under %q", a.order, a.number, a.name)
	}
}
