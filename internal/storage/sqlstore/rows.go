package sqlstore

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/record"
	"github.com/orderd/orderd/ports"
)

// This file has each table's columns after its key. Values and scans follow their order.

var headState = []Column{
	{"version", Integer}, {"commit_ids", Bytes}, {"last_event", Integer}, {"trimmed_event", Integer}, {"trimmed_stamp", Stamp},
}

// HeadRow returns the row of [Tables.Heads] that a proposal leaves.
func HeadRow(p *ports.Proposal) []any {
	feed := p.Change.Feed
	return []any{string(p.Tenant), p.To.Number, []byte(p.To.Commits), feed.Last, feed.Trimmed.Seq, feed.Trimmed.Stamp}
}

var (
	orderFixed = []Column{{"id", Bytes}, {"external_ref", Text}, {"created_at", Time}}
	orderState = []Column{
		{"customer_id", Text}, {"currency", Text}, {"metadata", JSON}, {"hold_seconds", Integer}, {"risk_level", Integer},
		{"status", Text}, {"version", Integer}, {"total", Integer}, {"order_lines", JSON}, {"updated_at", Time},
		{"expires_at", Time}, {"paid_at", Time}, {"payment_ref", Text}, {"more", JSON},
	}
)

func orderValues(row []any, order *domain.Order) []any {
	o := NewOrderColumns(order)
	return append(row,
		order.Seq, order.ID[:], orDefault(o.ExternalRef), o.CreatedAt,
		o.CustomerID, orDefault(o.Currency), o.Metadata, o.HoldSeconds, orDefault(o.RiskLevel),
		string(o.Status), o.Version, o.Total, o.OrderLines, o.UpdatedAt,
		timeOrNull(o.ExpiresAt.Time), timeOrNull(o.PaidAt.Time), orDefault(o.PaymentRef), orDefault(o.More.String))
}

func scanOrder(row Row) (domain.Order, error) {
	stored, err := scanStoredOrder(row)
	return stored.Order, err
}

// A storedOrder has the total, which is stored only for people's queries.
type storedOrder struct {
	domain.Order
	total int64
}

func scanStoredOrder(row Row) (stored storedOrder, err error) {
	var o record.Order
	var metadata, lines, more []byte
	err = row.Scan(
		&o.Seq, digest(o.ID[:]), &o.ExternalRef, (*nullTime)(&o.CreatedAt),
		&o.CustomerID, &o.Currency, &metadata, &o.HoldSeconds, &o.RiskLevel,
		(*string)(&o.Status), &o.Version, &stored.total, &lines, (*nullTime)(&o.UpdatedAt),
		(*nullTime)(&o.ExpiresAt), (*nullTime)(&o.PaidAt), &o.PaymentRef, &more)
	if err != nil {
		return stored, err
	}
	err = cmp.Or(
		DecodeJSON(lines, &o.Lines), DecodeJSON(metadata, &o.Metadata), DecodeJSON(more, &o.OrderMore))
	if err != nil {
		id := domain.OrderID(o.ID)
		stored.Seq = o.Seq
		return stored, damagedRow(domain.Keys{Orders: []domain.OrderID{id}}, "order "+id.String(), err)
	}
	stored.Order = o.Domain()
	return stored, nil
}

var itemState = []Column{
	{"on_hand", Integer}, {"reserved", Integer}, {"limit_per_customer", Integer}, {"limit_since", Integer},
	{"since", Integer}, {"trimmed_on_hand", Integer}, {"trimmed_reserved", Integer}, {"more", JSON},
}

func itemValues(row []any, item *domain.Item) []any {
	i := record.NewItem(item)
	return append(row, i.SKU, i.OnHand, i.Reserved, orDefault(i.LimitPerCustomer), orDefault(i.LimitSince), i.Since,
		orDefault(i.TrimmedOnHand), orDefault(i.TrimmedReserved), moreOrNull(&i.ItemMore))
}

func scanItem(row Row) (domain.Item, error) {
	var i record.Item
	var more []byte
	err := row.Scan(&i.SKU, &i.OnHand, &i.Reserved, &i.LimitPerCustomer, &i.LimitSince, &i.Since,
		&i.TrimmedOnHand, &i.TrimmedReserved, &more)
	if err != nil {
		return domain.Item{}, err
	}
	if err := DecodeJSON(more, &i.ItemMore); err != nil {
		return domain.Item{}, damagedRow(domain.Keys{SKUs: []string{i.SKU}}, fmt.Sprintf("SKU %q", i.SKU), err)
	}
	return i.Domain(), nil
}

var tallyState = []Column{{"limit_since", Integer}, {"units", Integer}}

func tallyValues(row []any, t *domain.Tally) []any {
	return append(row, t.SKU, t.CustomerID, t.LimitSince, t.Units)
}

func scanTally(row Row) (t domain.Tally, err error) {
	err = row.Scan(&t.SKU, &t.CustomerID, &t.LimitSince, &t.Units)
	return t, err
}

var receiptState = []Column{
	{"fingerprint", Bytes}, {"order_id", Bytes}, {"order_seq", Integer}, {"sku", Text}, {"expires_at", Time},
}

func receiptValues(row []any, r *domain.Receipt) []any {
	return append(row, r.Key[:], r.Fingerprint[:], idOrNull(&r.OrderID), r.OrderSeq, r.SKU, timeOrNull(r.ExpiresAt))
}

func scanReceipt(row Row) (r domain.Receipt, err error) {
	var orderSeq int64
	var expiry record.Time
	err = row.Scan(digest(r.Key[:]), digest(r.Fingerprint[:]), digest(r.OrderID[:]),
		&orderSeq, &r.SKU, (*nullTime)(&expiry))
	if err == nil && orderSeq < 0 {
		key := domain.Keys{Receipts: []domain.ReceiptKey{r.Key}}
		return r, damagedRow(key, fmt.Sprintf("receipt %x", r.Key), errors.New("order_seq is negative"))
	}
	r.OrderSeq, r.ExpiresAt = uint64(orderSeq), expiry.Time()
	return r, err
}

var eventState = []Column{
	{"stamp", Stamp}, {"type", Text}, {"at", Time}, {"reason", Text}, {"stock", JSON}, {"order_id", Bytes},
	{"order_version", Integer}, {"customer_id", Text}, {"external_ref", Text}, {"more", JSON},
}

func eventValues(row []any, event *domain.Event) []any {
	e := record.NewEvent(event)
	return append(row, e.Seq, event.Stamp, string(e.Type), event.At, orDefault(e.Reason), EncodeJSON(&e.Stock),
		idOrNull(&event.OrderID), e.OrderVersion, e.CustomerID, orDefault(e.ExternalRef), moreOrNull(&e.EventMore))
}

func scanEvent(row Row) (domain.Event, error) {
	var e record.Event
	var stock, more []byte
	err := row.Scan(&e.Seq, (*uint64)(&e.Stamp), (*string)(&e.Type), (*nullTime)(&e.At), &e.Reason, &stock,
		digest(e.OrderID[:]), &e.OrderVersion, &e.CustomerID, &e.ExternalRef, &more)
	if err != nil {
		return domain.Event{}, err
	}
	if err := cmp.Or(DecodeJSON(stock, &e.Stock), DecodeJSON(more, &e.EventMore)); err != nil {
		return domain.Event{}, damagedRow(domain.Keys{Events: []uint64{e.Seq}}, fmt.Sprint("event ", e.Seq), err)
	}
	return e.Domain(), nil
}

var documentState = []Column{{"value", Bytes}}

func documentValues(row []any, d *domain.Document) []any {
	value := d.Value
	if value == nil {
		value = []byte{} // The drivers take nil for NULL.
	}
	return append(documentKey(row, &d.DocumentKey), value)
}

func scanDocument(row Row) (d domain.Document, err error) {
	err = row.Scan((*string)(&d.Kind), (*Raw)(&d.Name), &d.Value)
	if len(d.Value) == 0 {
		d.Value = nil
	}
	return d, err
}

func damagedRow(key domain.Keys, name string, cause error) error {
	return &domain.Damage{Keys: key, Cause: fmt.Errorf("%w: the row of %s: %w", ports.ErrDamaged, name, cause)}
}
