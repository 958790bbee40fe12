package kv

import (
	"encoding/binary"
	"strings"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/guard"
)

// These lists and the order of the fields below are the storage format. New words go at the end.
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

func encodeVersion(v guard.Version) []byte {
	if v.Number == 0 {
		return nil
	}
	return encoder{}.uint(v.Number).text(v.Commits)
}

func decodeVersion(value []byte) (guard.Version, error) {
	if value == nil {
		return guard.Version{}, nil
	}
	d := decoder{rest: value}
	v := guard.Version{Number: d.uint(), Commits: d.text()}
	if v.Number == 0 {
		d.fail() // The zero version is stored as no entry at all.
	}
	return v, d.finish()
}

func (e encoder) feed(f domain.Feed) encoder {
	return e.uint(f.Last).uint(f.Trimmed.Seq).fixed(f.Trimmed.Stamp)
}

func decodeFeed(value []byte) (domain.Feed, error) {
	if value == nil {
		return domain.Feed{}, nil
	}
	d := decoder{rest: value}
	f := domain.Feed{Last: d.uint(), Trimmed: domain.Position{Seq: d.uint(), Stamp: d.fixed()}}
	return f, d.finish()
}

func (e encoder) order(o *domain.Order) encoder {
	e = statuses.encode(e, o.Status).uint(o.Seq).int(o.Version).
		text(o.CustomerID).text(o.ExternalRef).text(o.Currency).text(o.PaymentRef).int(o.HoldSeconds).int(o.RiskLevel).
		time(o.CreatedAt).time(o.UpdatedAt).time(o.ExpiresAt).time(o.PaidAt).count(len(o.Lines))
	for _, line := range o.Lines {
		e = e.text(line.SKU).int(line.Quantity).int(line.UnitPrice).uint(line.LimitSince)
	}
	e = e.count(len(o.Metadata))
	for key, value := range o.Metadata {
		e = e.text(key).text(value)
	}
	return e
}

func decodeOrder(entry Entry) (domain.Order, error) {
	d := decoder{rest: entry.Value}
	o := domain.Order{
		Status: statuses.decode(&d), Seq: d.uint(), Version: d.int(),
		CustomerID: d.text(), ExternalRef: d.text(), Currency: d.text(), PaymentRef: d.text(), HoldSeconds: d.int(), RiskLevel: d.int(),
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

func (e encoder) item(i *domain.Item) encoder {
	return e.int(i.OnHand).int(i.Reserved).int(i.LimitPerCustomer).uint(i.LimitSince).uint(i.Since).counts(i.Trimmed)
}

func decodeItem(entry Entry) (domain.Item, error) {
	d := decoder{rest: entry.Value}
	i := domain.Item{
		SKU: entry.Name, OnHand: d.int(), Reserved: d.int(), LimitPerCustomer: d.int(), LimitSince: d.uint(), Since: d.uint(), Trimmed: d.counts(),
	}
	return i, d.finish()
}

// tallyName joins two texts that hold no control characters.
func tallyName(key domain.TallyKey) string { return key.SKU + "\x00" + key.CustomerID }

func (e encoder) tally(t *domain.Tally) encoder { return e.uint(t.LimitSince).int(t.Units) }

func decodeTally(entry Entry) (domain.Tally, error) {
	d := decoder{rest: entry.Value}
	t := domain.Tally{LimitSince: d.uint(), Units: d.int()}
	t.SKU, t.CustomerID, _ = strings.Cut(entry.Name, "\x00")
	return t, d.finish()
}

// EncodeReceipt returns the stored form of a receipt, without its key.
func EncodeReceipt(r *domain.Receipt) []byte { return encoder{}.receipt(r) }

func (e encoder) receipt(r *domain.Receipt) encoder {
	return e.raw(r.Fingerprint[:]).raw(r.OrderID[:]).uint(r.OrderSeq).text(r.SKU).time(r.ExpiresAt)
}

// DecodeReceipt reads a receipt from its key and its stored form.
func DecodeReceipt(entry Entry) (domain.Receipt, error) {
	d := decoder{rest: entry.Value}
	r := domain.Receipt{
		Fingerprint: domain.Fingerprint(d.raw(len(domain.Fingerprint{}))), OrderID: d.orderID(), OrderSeq: d.uint(), SKU: d.text(), ExpiresAt: d.time(),
	}
	d.name(r.Key[:], entry.Name)
	return r, d.finish()
}

func (e encoder) event(ev *domain.Event) encoder {
	e = eventTypes.encode(e, ev.Type).fixed(ev.Stamp).time(ev.At).text(ev.Reason).
		raw(ev.OrderID[:]).int(ev.OrderVersion).text(ev.CustomerID).text(ev.ExternalRef).count(len(ev.Stock))
	for _, delta := range ev.Stock {
		e = e.text(delta.SKU).counts(delta.Counts)
	}
	return e
}

func decodeEvent(entry Entry) (domain.Event, error) {
	d := decoder{rest: entry.Value}
	var seq [8]byte
	d.name(seq[:], entry.Name)
	ev := domain.Event{
		Type: eventTypes.decode(&d), Position: domain.Position{Seq: binary.BigEndian.Uint64(seq[:]), Stamp: d.fixed()}, At: d.time(), Reason: d.text(),
		OrderID: d.orderID(), OrderVersion: d.int(), CustomerID: d.text(), ExternalRef: d.text(),
	}
	ev.Stock = decodeList(&d, func() domain.Delta { return domain.Delta{SKU: d.text(), Counts: d.counts()} })
	return ev, d.finish()
}

func (e encoder) counts(c domain.Counts) encoder { return e.int(c.OnHand).int(c.Reserved) }

func (d *decoder) counts() domain.Counts { return domain.Counts{OnHand: d.int(), Reserved: d.int()} }

func (d *decoder) orderID() domain.OrderID { return domain.OrderID(d.raw(len(domain.OrderID{}))) }

// name copies an entry's name into the fixed-size key that it must be.
func (d *decoder) name(key []byte, name string) {
	if copy(key, name); len(key) != len(name) {
		d.fail()
	}
}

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
