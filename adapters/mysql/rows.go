package mysql

import (
	"cmp"
	"database/sql"
	"fmt"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/sqldb"
	"github.com/orderd/orderd/ports"
)

const (
	orderKey   = "seq, id, customer_id, external_ref, total, currency, metadata, hold_seconds, risk_level, created_at"
	orderState = "status, version, order_lines, updated_at, expires_at, paid_at, payment_ref"
)

func orderValues(row []any, o *domain.Order) []any {
	return append(row,
		o.Seq, o.ID[:], o.CustomerID, o.ExternalRef, o.Total(), o.Currency, sqldb.EncodeMetadata(o.Metadata), o.HoldSeconds, o.RiskLevel, o.CreatedAt,
		string(o.Status), o.Version, sqldb.EncodeLines(o.Lines), o.UpdatedAt, timeOrNull(o.ExpiresAt), timeOrNull(o.PaidAt), o.PaymentRef)
}

func scanOrder(rows *sql.Rows) (domain.Order, error) {
	o, _, err := scanOrderAndTotal(rows)
	return o, err
}

// scanOrderAndTotal also returns the total, which is stored only for people's queries.
func scanOrderAndTotal(rows *sql.Rows) (o domain.Order, total int64, err error) {
	var metadata, lines []byte
	err = rows.Scan(
		&o.Seq, digest(o.ID[:]), &o.CustomerID, &o.ExternalRef, &total, &o.Currency, &metadata, &o.HoldSeconds, &o.RiskLevel, &o.CreatedAt,
		(*string)(&o.Status), &o.Version, &lines, &o.UpdatedAt, (*nullable)(&o.ExpiresAt), (*nullable)(&o.PaidAt), &o.PaymentRef)
	if err != nil {
		return o, 0, err
	}
	var linesErr, metadataErr error
	o.Lines, linesErr = sqldb.DecodeLines(lines)
	o.Metadata, metadataErr = sqldb.DecodeMetadata(metadata)
	if err := cmp.Or(linesErr, metadataErr); err != nil {
		return o, 0, fmt.Errorf("%w: the row of order %s: %w", ports.ErrDamaged, o.ID, err)
	}
	return o, total, nil
}

const itemState = "on_hand, reserved, limit_per_customer, limit_since, since, trimmed_on_hand, trimmed_reserved"

func itemValues(row []any, i *domain.Item) []any {
	return append(row, i.SKU, i.OnHand, i.Reserved, i.LimitPerCustomer, i.LimitSince, i.Since, i.Trimmed.OnHand, i.Trimmed.Reserved)
}

func scanItem(rows *sql.Rows) (i domain.Item, err error) {
	err = rows.Scan(&i.SKU, &i.OnHand, &i.Reserved, &i.LimitPerCustomer, &i.LimitSince, &i.Since, &i.Trimmed.OnHand, &i.Trimmed.Reserved)
	return i, err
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
	err = rows.Scan(digest(r.Key[:]), digest(r.Fingerprint[:]), digest(r.OrderID[:]), &r.OrderSeq, &r.SKU, (*nullable)(&r.ExpiresAt))
	return r, err
}

const eventState = "stamp, type, at, reason, stock, order_id, order_version, customer_id, external_ref"

func eventValues(row []any, e *domain.Event) []any {
	return append(row, e.Seq, e.Stamp, string(e.Type), e.At, e.Reason, sqldb.EncodeDeltas(e.Stock),
		idOrNull(&e.OrderID), e.OrderVersion, e.CustomerID, e.ExternalRef)
}

func scanEvent(rows *sql.Rows) (e domain.Event, err error) {
	var stock []byte
	err = rows.Scan(&e.Seq, &e.Stamp, (*string)(&e.Type), &e.At, &e.Reason, &stock,
		digest(e.OrderID[:]), &e.OrderVersion, &e.CustomerID, &e.ExternalRef)
	if err != nil {
		return e, err
	}
	if e.Stock, err = sqldb.DecodeDeltas(stock); err != nil {
		return e, fmt.Errorf("%w: the row of event %d: %w", ports.ErrDamaged, e.Seq, err)
	}
	return e, nil
}

func idOrNull(id *domain.OrderID) []byte {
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

// A nullable is a time for which NULL stands for zero.
type nullable time.Time

func (n *nullable) Scan(column any) error {
	stored, _ := column.(time.Time)
	*n = nullable(stored)
	return nil
}
