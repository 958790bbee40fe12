package record

import "github.com/orderd/orderd/domain"

// An Event is a [domain.Event]. A key-value store keeps the number, the stamp and the time once for a block of them.
type Event struct {
	Seq          uint64           `json:"seq" cbor:"-"`
	Stamp        Stamp            `json:"stamp" cbor:"-"`
	Type         domain.EventType `json:"type" cbor:"1,keyasint"`
	At           Time             `json:"at" cbor:"-"`
	Reason       string           `json:"reason,omitzero" cbor:"2,keyasint,omitempty"`
	Stock        []Delta          `json:"stock,omitempty" cbor:"3,keyasint,omitempty"`
	OrderID      ID               `json:"order_id,omitzero" cbor:"4,keyasint,omitzero"`
	OrderVersion int64            `json:"order_version,omitzero" cbor:"5,keyasint,omitempty"`
	CustomerID   string           `json:"customer_id,omitzero" cbor:"6,keyasint,omitempty"`
	ExternalRef  string           `json:"external_ref,omitzero" cbor:"7,keyasint,omitempty"`
	EventMore
}

// EventMore is the fields of an event that have no column of their own in SQL.
type EventMore struct {
	Ref       string `json:"ref,omitzero" cbor:"8,keyasint,omitempty"`
	ActorID   string `json:"actor_id,omitzero" cbor:"9,keyasint,omitempty"`
	ActorName string `json:"actor_name,omitzero" cbor:"10,keyasint,omitempty"`
	Edit      *edit  `json:"edit,omitzero" cbor:"20,keyasint,omitzero"`
	Terms     *terms `json:"terms,omitzero" cbor:"21,keyasint,omitzero"`
	AsOf      Time   `json:"as_of,omitzero" cbor:"22,keyasint,omitempty"`

	SKU string            `json:"sku,omitzero" cbor:"11,keyasint,omitempty"`
	Was domain.StockLevel `json:"was,omitzero" cbor:"12,keyasint,omitempty"`
}

// A Delta is a [domain.Delta].
type Delta struct {
	SKU      string `json:"sku" cbor:"1,keyasint"`
	OnHand   int64  `json:"on_hand_delta" cbor:"2,keyasint,omitempty"`
	Reserved int64  `json:"reserved_delta" cbor:"3,keyasint,omitempty"`
	Location string `json:"location,omitzero" cbor:"4,keyasint,omitempty"`
	Lacking  int64  `json:"lacking,omitzero" cbor:"5,keyasint,omitempty"`
}

// NewEvent returns an event's stored form.
func NewEvent(e *domain.Event) Event {
	return Event{
		Seq: e.Seq, Stamp: Stamp(e.Stamp), Type: e.Type, At: NewTime(e.At), Reason: e.Reason,
		Stock:   convert(e.Stock, newDelta),
		OrderID: ID(e.OrderID), OrderVersion: e.OrderVersion, CustomerID: e.CustomerID, ExternalRef: e.ExternalRef,
		EventMore: EventMore{
			Ref: e.Ref, ActorID: e.Actor.ID, ActorName: e.Actor.Name, SKU: e.SKU, Was: e.Was,
			Edit: optional(e.Edit, newEdit), Terms: optional(e.Terms, newTerms), AsOf: NewTime(e.AsOf),
		},
	}
}

// Domain undoes [NewEvent].
func (e *Event) Domain() domain.Event {
	return domain.Event{
		Position: domain.Position{Seq: e.Seq, Stamp: uint64(e.Stamp)},
		Type:     e.Type, At: e.At.Time(), Reason: e.Reason, Stock: convert(e.Stock, Delta.domain),
		OrderID: domain.OrderID(e.OrderID), OrderVersion: e.OrderVersion,
		CustomerID: e.CustomerID, ExternalRef: e.ExternalRef,
		Ref: e.Ref, Actor: domain.Actor{ID: e.ActorID, Name: e.ActorName}, SKU: e.SKU, Was: e.Was,
		Edit: optional(e.Edit, edit.domain), Terms: optional(e.Terms, terms.domain), AsOf: e.AsOf.Time(),
	}
}

func newDelta(d domain.Delta) Delta {
	return Delta{SKU: d.SKU, OnHand: d.OnHand, Reserved: d.Reserved, Location: d.Location, Lacking: d.Lacking}
}

func (d Delta) domain() domain.Delta {
	counts := domain.Counts{OnHand: d.OnHand, Reserved: d.Reserved}
	return domain.Delta{SKU: d.SKU, Counts: counts, Location: d.Location, Lacking: d.Lacking}
}
