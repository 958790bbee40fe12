package httpapi

import (
	"github.com/orderd/orderd/client"
	"github.com/orderd/orderd/domain"
)

func newUnits(u domain.Units) client.Units { return client.Units(u) }

func unitsOf(u client.Units) domain.Units { return domain.Units(u) }

func newLocatedUnits(u domain.LocatedUnits) client.LocatedUnits { return client.LocatedUnits(u) }

func newAllocation(a domain.Allocation) client.Allocation { return client.Allocation(a) }

func newShipment(s domain.Shipment) client.Shipment {
	return client.Shipment{
		Ref: s.Ref, At: s.At, Tracking: s.Tracking, VoidedAt: s.VoidedAt,
		Lines: convertAll(s.Lines, newLocatedUnits), Components: convertAll(s.Components, newLocatedUnits),
	}
}

func newReturn(r domain.Return) client.Return {
	return client.Return{Ref: r.Ref, At: r.At, Lines: convertAll(r.Lines, newLocatedUnits), Restock: r.Restock, Reason: r.Reason}
}
