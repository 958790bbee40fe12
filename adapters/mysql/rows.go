package mysql

import (
	"cmp"
	"database/sql"
	"fmt"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/record"
	"github.com/orderd/orderd/internal/storage/sqldb"
	"github.com/orderd/orderd/ports"
)

const (
	orderKey   = "seq, id, external_ref, created_at"
	orderState = "customer_id, currency, metadata, hold_seconds, risk_level, " +
		"status, version, total, order_lines, updated_at, expires_at, paid_at, payment_ref, more"
)

func orderValues(row []any, order *domain.Order) []any {
	o := record.NewOrder(order)
	return append(row,
		o.Seq, o.ID[:], orDefault(o.ExternalRef), order.CreatedAt,
		o.CustomerID, orDefault(o.Currency), sqldb.EncodeMetadata(o.Metadata), o.HoldSeconds, orDefault(o.RiskLevel),
		string(o.Status), o.Version, order.Total(), sqldb.EncodeJSON(&o.Lines), order.UpdatedAt,
		timeOrNull(order.ExpiresAt), timeOrNull(order.PaidAt), orDefault(o.PaymentRef), moreOrNull(&o.OrderMore))
}

func scanOrder(rows *sql.Rows) (domain.Order, error) {
	o, _, err := scanOrderAndTotal(rows)
	return o, err
}

// scanOrderAndTotal also returns the total, which is stored only for people's queries.
func scanOrderAndTotal(rows *sql.Rows) (order domain.Order, total int64, err error) {
	var o record.Order
	var metadata, lines, more []byte
	err = rows.Scan(
		&o.Seq, digest(o.ID[:]), &o.ExternalRef, (*nullTime)(&o.CreatedAt),
		&o.CustomerID, &o.Currency, &metadata, &o.HoldSeconds, &o.RiskLevel,
		(*string)(&o.Status), &o.Version, &total, &lines, (*nullTime)(&o.UpdatedAt),
		(*nullTime)(&o.ExpiresAt), (*nullTime)(&o.PaidAt), &o.PaymentRef, &more)
	if err != nil {
		return order, 0, err
	}
	err = cmp.Or(
		sqldb.DecodeJSON(lines, &o.Lines), sqldb.DecodeJSON(metadata, &o.Metadata), sqldb.DecodeJSON(more, &o.OrderMore))
	if err != nil {
		id := domain.OrderID(o.ID)
		return domain.Order{Seq: o.Seq}, 0, damagedRow(domain.Keys{Orders: []domain.OrderID{id}}, "order "+id.String(), err)
	}
	return o.Domain(), total, nil
}

const itemState = "on_hand, reserved, limit_per_customer, limit_since, since, trimmed_on_hand, trimmed_reserved, more"

func itemValues(row []any, item *domain.Item) []any {
	i := record.NewItem(item)
	return append(row, i.SKU, i.OnHand, i.Reserved, orDefault(i.LimitPerCustomer), orDefault(i.LimitSince), i.Since,
		orDefault(i.TrimmedOnHand), orDefault(i.TrimmedReserved), moreOrNull(&i.ItemMore))
}

func scanItem(rows *sql.Rows) (domain.Item, error) {
	var i record.Item
	var more []byte
	err := rows.Scan(&i.SKU, &i.OnHand, &i.Reserved, &i.LimitPerCustomer, &i.LimitSince, &i.Since,
		&i.TrimmedOnHand, &i.TrimmedReserved, &more)
	if err != nil {
		return domain.Item{}, err
	}
	if err := sqldb.DecodeJSON(more, &i.ItemMore); err != nil {
		return domain.Item{}, damagedRow(domain.Keys{SKUs: []string{i.SKU}}, fmt.Sprintf("SKU %q", i.SKU), err)
	}
	return i.Domain(), nil
}

func tallyValues(row []any, t *domain.Tally) []any {
	return append(row, t.SKU, t.CustomerID, t.LimitSince, t.Units)
}

func scanTally(rows *sql.Rows) (t domain.Tally, err error) {
	err = rows.Scan(&t.SKU, &t.CustomerID, &t.LimitSince, &t.Units)
	return t, err
}

const receiptState = "fingerprint, order_id, order_seq, sku, expires_at"

func receiptValues(row []any, r *domain.Receipt) []any {
	return append(row, r.Key[:], r.Fingerprint[:], idOrNull(&r.OrderID), r.OrderSeq, r.SKU, timeOrNull(r.ExpiresAt))
}

func scanReceipt(rows *sql.Rows) (r domain.Receipt, err error) {
	var expiry record.Time
	err = rows.Scan(digest(r.Key[:]), digest(r.Fingerprint[:]), digest(r.OrderID[:]),
		&r.OrderSeq, &r.SKU, (*nullTime)(&expiry))
	r.ExpiresAt = expiry.Time()
	return r, err
}

const eventState = "stamp, type, at, reason, stock, order_id, order_version, customer_id, external_ref, more"

func eventValues(row []any, event *domain.Event) []any {
	e := record.NewEvent(event)
	return append(row, e.Seq, event.Stamp, string(e.Type), event.At, orDefault(e.Reason), sqldb.EncodeJSON(&e.Stock),
		idOrNull(&event.OrderID), e.OrderVersion, e.CustomerID, orDefault(e.ExternalRef), moreOrNull(&e.EventMore))
}

func scanEvent(rows *sql.Rows) (domain.Event, error) {
	var e record.Event
	var stock, more []byte
	err := rows.Scan(&e.Seq, (*uint64)(&e.Stamp), (*string)(&e.Type), (*nullTime)(&e.At), &e.Reason, &stock,
		digest(e.OrderID[:]), &e.OrderVersion, &e.CustomerID, &e.ExternalRef, &more)
	if err != nil {
		return domain.Event{}, err
	}
	if err := cmp.Or(sqldb.DecodeJSON(stock, &e.Stock), sqldb.DecodeJSON(more, &e.EventMore)); err != nil {
		return domain.Event{}, damagedRow(domain.Keys{Events: []uint64{e.Seq}}, fmt.Sprint("event ", e.Seq), err)
	}
	return e.Domain(), nil
}

func damagedRow(key domain.Keys, name string, cause error) error {
	return &domain.Damage{Keys: key, Cause: fmt.Errorf("%w: the row of %s: %w", ports.ErrDamaged, name, cause)}
}

func moreOrNull(fields any) any { return orDefault(sqldb.EncodeMore(fields)) }

func idOrNull(id *domain.OrderID) any {
	if *id == (domain.OrderID{}) {
		return nil
	}
	return id[:]
}

// A digest is scanned into the array that it is a slice of. NULL leaves that zero.
type digest []byte

func (d digest) Scan(column any) error {
	stored, _ := column.([]byte)
	copy(d, stored)
	return nil
}

func timeOrNull(t time.Time) any {
	if t.IsZero() {
		return nil
	}
	return t
}

// A nullTime is a time for which NULL stands for zero.
type nullTime record.Time

func (t *nullTime) Scan(column any) error {
	stored, _ := column.(time.Time)
	*t = nullTime(record.NewTime(stored))
	return nil
}
