package kv

import (
	"encoding/binary"
	"slices"

	"github.com/orderd/orderd/domain"
)

// This file reads the orders, items and events of format 1, which stay as they are until they next change.

// An item of format 1 is varints, which can begin with any byte. A later one begins with a
// zero that is written too long, as format 1 never does, and ends in a varint that breaks
// off, so that a reader of format 1 refuses it.
const (
	itemStart = "\x80\x00"
	itemEnd   = "\x80"
)

// isOldOrder goes by the first byte, which is a status in format 1 and begins a CBOR map in later ones.
func isOldOrder(value []byte) bool { return len(value) > 0 && int(value[0]) < len(statuses) }

var (
	statuses = enum[domain.Status]{
		domain.Created, domain.Paying, domain.Paid, domain.Shipped, domain.Completed, domain.Cancelled, domain.Expired,
	}
	eventTypes = enum[domain.EventType]{
		domain.Created.Event(), domain.Paying.Event(), domain.Paid.Event(), domain.Shipped.Event(),
		domain.Completed.Event(), domain.Cancelled.Event(), domain.Expired.Event(),
		domain.OrderExtended, domain.StockSet, domain.StockAdjusted, domain.StockRemoved,
	}
)

func decodeOldOrder(entry Entry) (domain.Order, error) {
	d := decoder{rest: entry.Value}
	o := domain.Order{
		Status: statuses.decode(&d), Seq: d.uint(), Version: d.int(),
		CustomerID: d.text(), ExternalRef: d.text(), Currency: d.text(), PaymentRef: d.text(),
		HoldSeconds: d.int(), RiskLevel: d.int(),
		CreatedAt: d.time(), UpdatedAt: d.time(), ExpiresAt: d.time(), PaidAt: d.time(),
	}
	o.Lines = decodeList(&d, func() domain.Line {
		return domain.Line{SKU: d.text(), Quantity: d.int(), UnitPrice: d.int(), LimitSince: d.uint()}
	})
	if n := d.count(); n > 0 {
		o.Metadata = make(map[string]string, n)
		for range n {
			key := d.text()
			o.Metadata[key] = d.text()
		}
	}
	d.name(o.ID[:], entry.Name)
	return o, d.finish()
}

func decodeOldItem(entry Entry) (domain.Item, error) {
	d := decoder{rest: entry.Value}
	i := domain.Item{
		SKU: entry.Name, OnHand: d.int(), Reserved: d.int(),
		LimitPerCustomer: d.int(), LimitSince: d.uint(), Since: d.uint(), Trimmed: d.counts(),
	}
	return i, d.finish()
}

func decodeOldEvent(entry Entry) (domain.Event, error) {
	d := decoder{rest: entry.Value}
	var seq [8]byte
	d.name(seq[:], entry.Name)
	ev := domain.Event{
		Type:     eventTypes.decode(&d),
		Position: domain.Position{Seq: binary.BigEndian.Uint64(seq[:]), Stamp: d.fixed()},
		At:       d.time(), Reason: d.text(),
		OrderID: d.orderID(), OrderVersion: d.int(), CustomerID: d.text(), ExternalRef: d.text(),
	}
	ev.Stock = decodeList(&d, func() domain.Delta { return domain.Delta{SKU: d.text(), Counts: d.counts()} })
	return ev, d.finish()
}

// encodeOldEvent is for one that was read in format 1, and has had a person erased from it.
func encodeOldEvent(ev *domain.Event) []byte {
	e := encoder{}.count(slices.Index(eventTypes, ev.Type)).fixed(ev.Stamp).time(ev.At).text(ev.Reason)
	e = e.raw(ev.OrderID[:]).int(ev.OrderVersion).text(ev.CustomerID).text(ev.ExternalRef).count(len(ev.Stock))
	for _, delta := range ev.Stock {
		e = e.text(delta.SKU).int(delta.OnHand).int(delta.Reserved)
	}
	return e
}

func (d *decoder) counts() domain.Counts { return domain.Counts{OnHand: d.int(), Reserved: d.int()} }

func decodeList[T any](d *decoder, element func() T) []T {
	n := d.count()
	if n == 0 {
		return nil
	}
	list := make([]T, n)
	for i := range list {
		list[i] = element()
	}
	return list
}

// An enum stores each of a fixed list of words as its index.
type enum[T ~string] []T

func (words enum[T]) decode(d *decoder) T {
	i := d.uint()
	if i >= uint64(len(words)) {
		d.fail()
		return ""
	}
	return words[i]
}
