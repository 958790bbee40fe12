package wellformed

import (
	"cmp"
	"slices"

	"github.com/orderd/orderd/domain"
)

var statuses = domain.Statuses()

// Order checks an order of the tenant. Whether its lists add up is left to an audit.
func Order(tenant domain.Tenant, o *domain.Order) error {
	request := domain.OrderRequest{
		Key: "unknown", CustomerID: o.CustomerID, ExternalRef: o.ExternalRef, Lines: o.Lines, Charges: o.Charges,
		Currency: o.Currency, Metadata: o.Metadata, HoldSeconds: &o.HoldSeconds, Locations: o.Locations,
	}
	if o.Status == domain.Waiting {
		request.WaitSeconds = new(int64(1))
	}
	if o.RiskLevel != 0 {
		request.RiskLevel = &o.RiskLevel
	}
	if _, err := request.Command(tenant); err != nil {
		return withoutCode(err)
	}
	idFitsRef := o.ExternalRef == "" || o.ID == domain.OrderIDForRef(tenant, o.ExternalRef)
	return cmp.Or(
		name("customer_id", o.CustomerID),
		optionalName("external_ref", o.ExternalRef), optionalName("payment_ref", o.PaymentRef),
		require(idFitsRef, "the ID is not that of this tenant and external_ref"),
		require(slices.Contains(statuses, o.Status), "the status is unknown"),
		require(o.Status.Lapses() != o.ExpiresAt.IsZero(), "expires_at must be set while an order is unpaid or waiting, and only then"),
		require(o.Version >= 1, "version must be at least 1"), seq("seq", o.Seq),
		timestamp("created_at", o.CreatedAt), timestamp("updated_at", o.UpdatedAt),
		optionalTimestamp("expires_at", o.ExpiresAt), optionalTimestamp("paid_at", o.PaidAt),
		require(len(o.Receipts) <= domain.MaxStepReceipts, "it has more receipts than an order keeps"),
		holdings(o), parcels(o), claims(o))
}

func holdings(o *domain.Order) error {
	return cmp.Or(
		each("lines", o.Lines, func(l *domain.Line) error { return name("sku", l.SKU) }),
		each("locations", o.Locations, func(id *string) error { return name("location", *id) }),
		each("bundles", o.Bundles, bundle), each("held", o.Held, allocation), each("counted", o.Counted, counted),
		distinct("bundles", o.Bundles, func(b *domain.Bundle) string { return b.SKU }),
		distinct("held", o.Held, func(a *domain.Allocation) [2]string { return [2]string{a.SKU, a.Location} }),
		distinct("counted", o.Counted, func(c *domain.CountedUnits) string { return c.SKU }),
		require(o.Held == nil || o.Status.Open(), "only an open order holds units"))
}

func claims(o *domain.Order) error {
	date := func(d *domain.BackorderDate) error { return cmp.Or(name("sku", d.SKU), seq("seq", d.Seq)) }
	hasWaited := o.Status == domain.Waiting || o.Wait != domain.Wait{}
	return cmp.Or(each("backorder_dates", o.BackorderDates, date),
		require(hasWaited == (o.Wait.Token != domain.Token{}), "an order that has waited must have a token"),
		require(!hasWaited || o.Status.Released() || o.Wait.Admitted == (o.Status != domain.Waiting),
			"an order must be admitted when it stops waiting, and only then"))
}

func bundle(b *domain.Bundle) error {
	_, err := domain.StockRequest{SKU: b.SKU, Components: &b.Components}.Command()
	return cmp.Or(withoutCode(err), name("sku", b.SKU), require(len(b.Components) > 0, "it has no components"),
		each("components", b.Components, func(u *domain.Units) error { return name("sku", u.SKU) }))
}

func allocation(a *domain.Allocation) error {
	return cmp.Or(units(a.SKU, a.Quantity), name("location", a.Location),
		require(0 <= a.Backordered && a.Backordered <= a.Quantity, "backordered is not from 0 to the quantity"))
}

func counted(c *domain.CountedUnits) error {
	return cmp.Or(units(c.SKU, c.Quantity), seq("limit_since", c.LimitSince))
}

func parcels(o *domain.Order) error {
	// The step that ships all that is left may follow the last shipment that can be requested.
	withinLimit := len(o.Shipments) <= domain.MaxShipments+1 && len(o.Returns) <= domain.MaxShipments
	standingOrNamed := slices.DeleteFunc(slices.Clone(o.Shipments), func(s domain.Shipment) bool { return s.Ref == "" && s.Voided() })
	return cmp.Or(require(withinLimit, "there are too many shipments or returns"),
		each("shipments", o.Shipments, shipment), each("returns", o.Returns, orderReturn),
		distinct("shipments", standingOrNamed, func(s *domain.Shipment) string { return s.Ref }),
		distinct("returns", o.Returns, func(r *domain.Return) string { return r.Ref }))
}

// anyLines stand in for a parcel's, which name a SKU once for each location, and so can be more than a request's.
var anyLines = []domain.Units{{SKU: "any", Quantity: 1}}

func shipment(s *domain.Shipment) error {
	_, err := domain.ShipmentRequest{Ref: "any", Lines: anyLines, Tracking: s.Tracking}.Command()
	departure := func(u *domain.LocatedUnits) error {
		return cmp.Or(units(u.SKU, u.Quantity), name("location", u.Location))
	}
	return cmp.Or(withoutCode(err), optionalName("ref", s.Ref), optionalName("location", s.Location), timestamp("at", s.At),
		require(len(s.Lines) > 0, "it has no lines"),
		each("lines", s.Lines, departure), each("components", s.Components, departure),
		optionalTimestamp("voided_at", s.VoidedAt), each("takings", s.Takings, taking))
}

func taking(t *domain.Taking) error {
	return cmp.Or(name("sku", t.SKU), name("location", t.Location),
		require(min(t.Lacking, t.Backordered) >= 0, "lacking or backordered is negative"))
}

func orderReturn(r *domain.Return) error {
	arrival := func(u *domain.LocatedUnits) error {
		return cmp.Or(units(u.SKU, u.Quantity), optionalName("location", u.Location),
			require(r.Restock == (u.Location != ""), "location must be set if units are restocked, and only then"))
	}
	return cmp.Or(reason(r.Reason), name("ref", r.Ref), optionalName("location", r.Location), timestamp("at", r.At),
		require(len(r.Lines) > 0, "it has no lines"), each("lines", r.Lines, arrival))
}
