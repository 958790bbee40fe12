package record

import (
	"time"

	"github.com/orderd/orderd/domain"
)

// The entries of an order's lists. Each is the type of the same name in the domain.
type (
	units struct {
		SKU      string `json:"sku" cbor:"1,keyasint"`
		Quantity int64  `json:"quantity" cbor:"2,keyasint"`
	}
	locatedUnits struct {
		SKU      string `json:"sku" cbor:"1,keyasint"`
		Quantity int64  `json:"quantity" cbor:"2,keyasint"`
		Location string `json:"location,omitzero" cbor:"3,keyasint,omitzero"`
	}
	bundle struct {
		SKU        string  `json:"sku" cbor:"1,keyasint"`
		Components []units `json:"components" cbor:"2,keyasint"`
	}
	allocation struct {
		SKU         string `json:"sku" cbor:"1,keyasint"`
		Location    string `json:"location" cbor:"2,keyasint"`
		Quantity    int64  `json:"quantity" cbor:"3,keyasint"`
		Backordered int64  `json:"backordered,omitzero" cbor:"4,keyasint,omitzero"`
	}
	countedUnits struct {
		SKU        string `json:"sku" cbor:"1,keyasint"`
		Quantity   int64  `json:"quantity" cbor:"2,keyasint"`
		LimitSince uint64 `json:"limit_since" cbor:"3,keyasint"`
	}
	shipment struct {
		Ref        string         `json:"ref,omitzero" cbor:"1,keyasint,omitzero"`
		At         time.Time      `json:"at" cbor:"2,keyasint"`
		Tracking   string         `json:"tracking,omitzero" cbor:"3,keyasint,omitzero"`
		Location   string         `json:"location,omitzero" cbor:"4,keyasint,omitzero"`
		Lines      []locatedUnits `json:"lines" cbor:"5,keyasint"`
		Components []locatedUnits `json:"components,omitzero" cbor:"6,keyasint,omitzero"`
		Seq        uint64         `json:"seq,omitzero" cbor:"7,keyasint,omitzero"`
		Takings    []taking       `json:"takings,omitzero" cbor:"8,keyasint,omitzero"`
		VoidedAt   Time           `json:"voided_at,omitzero" cbor:"9,keyasint,omitzero"`
	}
	taking struct {
		SKU         string `json:"sku" cbor:"1,keyasint"`
		Location    string `json:"location" cbor:"2,keyasint"`
		Untracked   bool   `json:"untracked,omitzero" cbor:"3,keyasint,omitzero"`
		Lacking     int64  `json:"lacking,omitzero" cbor:"4,keyasint,omitzero"`
		Backordered int64  `json:"backordered,omitzero" cbor:"5,keyasint,omitzero"`
		Overdrawn   int64  `json:"overdrawn,omitzero" cbor:"6,keyasint,omitzero"`
	}
	charge struct {
		Name   string `json:"name" cbor:"1,keyasint"`
		Amount int64  `json:"amount" cbor:"2,keyasint"`
	}
	orderReturn struct {
		Ref      string         `json:"ref" cbor:"1,keyasint"`
		At       time.Time      `json:"at" cbor:"2,keyasint"`
		Reason   string         `json:"reason,omitzero" cbor:"3,keyasint,omitzero"`
		Location string         `json:"location,omitzero" cbor:"4,keyasint,omitzero"`
		Lines    []locatedUnits `json:"lines" cbor:"5,keyasint"`
		Restock  bool           `json:"restock" cbor:"6,keyasint,omitzero"`
	}
)

func newLine(l domain.Line) Line   { return Line(l) }
func (l Line) domain() domain.Line { return domain.Line(l) }

func newCharge(c domain.Charge) charge { return charge(c) }
func (c charge) domain() domain.Charge { return domain.Charge(c) }

func newTaking(t domain.Taking) taking { return taking(t) }
func (t taking) domain() domain.Taking { return domain.Taking(t) }

func newUnits(u domain.Units) units  { return units(u) }
func (u units) domain() domain.Units { return domain.Units(u) }

func newLocatedUnits(u domain.LocatedUnits) locatedUnits { return locatedUnits(u) }
func (u locatedUnits) domain() domain.LocatedUnits       { return domain.LocatedUnits(u) }

func newAllocation(a domain.Allocation) allocation { return allocation(a) }
func (a allocation) domain() domain.Allocation     { return domain.Allocation(a) }

func newCountedUnits(c domain.CountedUnits) countedUnits { return countedUnits(c) }
func (c countedUnits) domain() domain.CountedUnits       { return domain.CountedUnits(c) }

func newBundle(b domain.Bundle) bundle {
	return bundle{SKU: b.SKU, Components: convert(b.Components, newUnits)}
}

func (b bundle) domain() domain.Bundle {
	return domain.Bundle{SKU: b.SKU, Components: convert(b.Components, units.domain)}
}

func newShipment(s domain.Shipment) shipment {
	return shipment{
		Ref: s.Ref, At: s.At, Tracking: s.Tracking, Location: s.Location,
		Lines: convert(s.Lines, newLocatedUnits), Components: convert(s.Components, newLocatedUnits),
		Seq: s.Seq, Takings: convert(s.Takings, newTaking), VoidedAt: NewTime(s.VoidedAt),
	}
}

func (s shipment) domain() domain.Shipment {
	return domain.Shipment{
		Ref: s.Ref, At: s.At, Tracking: s.Tracking, Location: s.Location,
		Lines: convert(s.Lines, locatedUnits.domain), Components: convert(s.Components, locatedUnits.domain),
		Seq: s.Seq, Takings: convert(s.Takings, taking.domain), VoidedAt: s.VoidedAt.Time(),
	}
}

func newReturn(r domain.Return) orderReturn {
	return orderReturn{
		Ref: r.Ref, At: r.At, Reason: r.Reason, Location: r.Location, Restock: r.Restock,
		Lines: convert(r.Lines, newLocatedUnits),
	}
}

func (r orderReturn) domain() domain.Return {
	return domain.Return{
		Ref: r.Ref, At: r.At, Reason: r.Reason, Location: r.Location, Restock: r.Restock,
		Lines: convert(r.Lines, locatedUnits.domain),
	}
}
