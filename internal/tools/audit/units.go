package audit

import (
	"maps"
	"slices"

	"github.com/orderd/orderd/domain"
)

// quantities are units by SKU.
type quantities map[string]int64

func quantitiesOf(units []domain.Units) quantities {
	q := make(quantities, len(units))
	for _, u := range units {
		q[u.SKU] += u.Quantity
	}
	return q
}

func quantitiesIn(lists ...[]domain.LocatedUnits) quantities {
	q := quantities{}
	for _, u := range slices.Concat(lists...) {
		q[u.SKU] += u.Quantity
	}
	return q
}

// drawnBy returns all that some of the order's units draw on, components included.
func drawnBy(o *domain.Order, lines []domain.LocatedUnits) quantities {
	part := domain.Order{Bundles: o.Bundles}
	for _, line := range lines {
		part.Lines = append(part.Lines, domain.Line{SKU: line.SKU, Quantity: line.Quantity})
	}
	return quantitiesOf(part.Draws())
}

// above returns, in byte order, the SKUs of which q has more than limit.
func (q quantities) above(limit quantities) []string {
	var skus []string
	for sku, n := range q {
		if n > limit[sku] {
			skus = append(skus, sku)
		}
	}
	slices.Sort(skus)
	return skus
}

func (q quantities) differingFrom(other quantities) []string {
	return append(q.above(other), other.above(q)...)
}

// checkUnits compares an order's lists with each other. A list that it leaves out is derived from its lines, and agrees.
func (p *pass) checkUnits(o *domain.Order) {
	if o.Held != nil {
		p.checkHeld(o)
	}
	if o.Counted != nil {
		p.checkCounted(o)
	}
	if o.StandingShipments() != nil || o.Returns != nil {
		p.checkShipped(o)
	}
}

func (p *pass) checkHeld(o *domain.Order) {
	owed := quantitiesOf(o.Owed())
	held := quantities{}
	for _, a := range o.Held {
		held[a.SKU] += a.Quantity
	}
	for _, sku := range held.differingFrom(owed) {
		p.breach(Units, "order %s holds %d of SKU %q, and owes %d", o.ID, held[sku], sku, owed[sku])
	}
}

func (p *pass) checkCounted(o *domain.Order) {
	drawn := quantitiesOf(o.Draws())
	for _, c := range o.CountedUnits() {
		if c.Quantity > drawn[c.SKU] {
			p.breach(Units, "order %s counts %d of SKU %q against a limit, and ordered %d",
				o.ID, c.Quantity, c.SKU, drawn[c.SKU])
		}
	}
}

func (p *pass) checkShipped(o *domain.Order) {
	ordered := quantitiesOf(o.Ordered())
	shipped := quantitiesOf(o.Shipped())
	returned := quantitiesOf(o.Returned())
	for _, sku := range shipped.above(ordered) {
		p.breach(Units, "order %s has shipped %d of SKU %q, and ordered %d", o.ID, shipped[sku], sku, ordered[sku])
	}
	for _, sku := range returned.above(shipped) {
		p.breach(Units, "order %s has taken back %d of SKU %q, and shipped %d", o.ID, returned[sku], sku, shipped[sku])
	}
	unshipped := len(ordered.above(shipped))
	if o.Status.Unpaid() || o.Status.Released() || (o.Status == domain.Paid) != (unshipped > 0) {
		p.breach(Units, "order %s is %s, with %d shipment(s) and %d SKU(s) left to ship",
			o.ID, o.Status, len(o.Shipments), unshipped)
	}
	for _, s := range o.StandingShipments() {
		if !maps.Equal(quantitiesIn(s.Lines, s.Components), drawnBy(o, s.Lines)) {
			p.breach(Units, "shipment %q of order %s has other components than its lines are made of", s.Ref, o.ID)
		}
	}
}
