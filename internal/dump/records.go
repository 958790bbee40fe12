package dump

import (
	"encoding/binary"

	"github.com/orderd/orderd/domain"
)

// Each pair of functions in this file converts one record to its line and back.

func tenantLine(name domain.Tenant, f domain.Feed) line {
	return line{Tenant: &tenant{Name: string(name), LastEvent: f.Last, TrimmedEvent: f.Trimmed.Seq, TrimmedStamp: stampOf(f.Trimmed)}}
}

func (t *tenant) feed() domain.Feed {
	return domain.Feed{Last: t.LastEvent, Trimmed: t.TrimmedStamp.at(t.TrimmedEvent)}
}

func itemLine(i domain.Item) line {
	return line{Item: &item{
		SKU: i.SKU, OnHand: i.OnHand, Reserved: i.Reserved, LimitPerCustomer: i.LimitPerCustomer, LimitSince: i.LimitSince,
		Since: i.Since, TrimmedOnHand: i.Trimmed.OnHand, TrimmedReserved: i.Trimmed.Reserved,
	}}
}

func (i *item) record() *domain.Item {
	return &domain.Item{
		SKU: i.SKU, OnHand: i.OnHand, Reserved: i.Reserved, LimitPerCustomer: i.LimitPerCustomer, LimitSince: i.LimitSince,
		Since: i.Since, Trimmed: domain.Counts{OnHand: i.TrimmedOnHand, Reserved: i.TrimmedReserved},
	}
}

func orderLine(o domain.Order) line {
	return line{Order: &order{
		ID: id(o.ID), Seq: o.Seq, CustomerID: o.CustomerID, ExternalRef: o.ExternalRef, Currency: o.Currency, Metadata: o.Metadata,
		HoldSeconds: o.HoldSeconds, RiskLevel: o.RiskLevel, Status: string(o.Status), Version: o.Version, PaymentRef: o.PaymentRef,
		CreatedAt: o.CreatedAt, UpdatedAt: o.UpdatedAt, ExpiresAt: o.ExpiresAt, PaidAt: o.PaidAt,
		Lines: convert(o.Lines, func(l domain.Line) orderedLine {
			return orderedLine{SKU: l.SKU, Quantity: l.Quantity, UnitPrice: l.UnitPrice, LimitSince: l.LimitSince}
		}),
	}}
}

func (o *order) record() *domain.Order {
	record := &domain.Order{
		ID: domain.OrderID(o.ID), Seq: o.Seq, CustomerID: o.CustomerID, ExternalRef: o.ExternalRef, Currency: o.Currency,
		HoldSeconds: o.HoldSeconds, RiskLevel: o.RiskLevel, Status: domain.Status(o.Status), Version: o.Version, PaymentRef: o.PaymentRef,
		CreatedAt: o.CreatedAt.UTC(), UpdatedAt: o.UpdatedAt.UTC(), ExpiresAt: o.ExpiresAt.UTC(), PaidAt: o.PaidAt.UTC(),
		Lines: convert(o.Lines, func(l orderedLine) domain.Line {
			return domain.Line{SKU: l.SKU, Quantity: l.Quantity, UnitPrice: l.UnitPrice, LimitSince: l.LimitSince}
		}),
	}
	if len(o.Metadata) > 0 {
		record.Metadata = o.Metadata
	}
	return record
}

func tallyLine(t domain.Tally) line {
	return line{Tally: &tally{SKU: t.SKU, CustomerID: t.CustomerID, LimitSince: t.LimitSince, Units: t.Units}}
}

func (t *tally) record() *domain.Tally {
	return &domain.Tally{TallyKey: domain.TallyKey{SKU: t.SKU, CustomerID: t.CustomerID}, LimitSince: t.LimitSince, Units: t.Units}
}

func receiptLine(r domain.Receipt) line {
	return line{Receipt: &receipt{
		Key: id(r.Key), Fingerprint: digest(r.Fingerprint), OrderID: id(r.OrderID), OrderSeq: r.OrderSeq, SKU: r.SKU, ExpiresAt: r.ExpiresAt,
	}}
}

func (r *receipt) record() *domain.Receipt {
	return &domain.Receipt{
		Key: domain.ReceiptKey(r.Key), Fingerprint: domain.Fingerprint(r.Fingerprint),
		OrderID: domain.OrderID(r.OrderID), OrderSeq: r.OrderSeq, SKU: r.SKU, ExpiresAt: r.ExpiresAt.UTC(),
	}
}

func eventLine(e domain.Event) line {
	return line{Event: &event{
		Seq: e.Seq, Stamp: stampOf(e.Position), Type: string(e.Type), At: e.At, Reason: e.Reason,
		OrderID: id(e.OrderID), OrderVersion: e.OrderVersion, CustomerID: e.CustomerID, ExternalRef: e.ExternalRef,
		Stock: convert(e.Stock, func(d domain.Delta) delta { return delta{SKU: d.SKU, OnHand: d.OnHand, Reserved: d.Reserved} }),
	}}
}

func (e *event) record() *domain.Event {
	return &domain.Event{
		Position: e.Stamp.at(e.Seq), Type: domain.EventType(e.Type), At: e.At.UTC(), Reason: e.Reason,
		OrderID: domain.OrderID(e.OrderID), OrderVersion: e.OrderVersion, CustomerID: e.CustomerID, ExternalRef: e.ExternalRef,
		Stock: convert(e.Stock, func(d delta) domain.Delta {
			return domain.Delta{SKU: d.SKU, Counts: domain.Counts{OnHand: d.OnHand, Reserved: d.Reserved}}
		}),
	}
}

func stampOf(p domain.Position) stamp { return stamp(binary.BigEndian.AppendUint64(nil, p.Stamp)) }

func (s stamp) at(seq uint64) domain.Position {
	return domain.Position{Seq: seq, Stamp: binary.BigEndian.Uint64(s[:])}
}

// convert returns nil for an empty list, as stores do.
func convert[From, To any](list []From, one func(From) To) []To {
	var converted []To
	for _, element := range list {
		converted = append(converted, one(element))
	}
	return converted
}
