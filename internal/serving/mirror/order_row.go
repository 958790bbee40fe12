package mirror

import (
	"fmt"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/sqlstore"
)

// An orderRow is an order in the mirror.
type orderRow struct {
	Tenant domain.Tenant `gorm:"primaryKey"`
	Seq    uint64        `gorm:"primaryKey"`
	ID     string        `gorm:"primaryKey"`

	sqlstore.OrderColumns

	LastEvent               uint64
	Lost, RetiredBeforeFork bool
}

func (tx *mirrorTx) orderRow(o *domain.Order, lastEvent uint64) orderRow {
	shown := *o
	shown.Wait.Token = domain.Token{} // It opens a public route, and is no business of those who read reports.
	shown.Receipts = nil              // They can change without an event.
	return orderRow{
		Tenant: tx.tenant, Seq: o.Seq, ID: o.ID.String(), OrderColumns: sqlstore.NewOrderColumns(&shown), LastEvent: lastEvent,
	}
}

// sameOrder reports whether both rows exist and say the same, whenever they were copied.
func sameOrder(a, b *orderRow) bool {
	if a == nil || b == nil {
		return false
	}
	recopied := *b
	recopied.LastEvent = a.LastEvent
	return *a == recopied
}

func describeOrder(r *orderRow) string {
	if r == nil {
		return "no such order"
	}
	return fmt.Sprintf("version %d, %s, with total %d", r.Version, r.Status, r.Total)
}

// retired reports whether retention explains why the store no longer has the order.
func (r orderRow) retired(bounds domain.Feed) bool {
	return r.RetiredBeforeFork || !r.Lost && r.Status.Ended() && r.Seq <= bounds.Trimmed.Seq
}

func (r orderRow) orderID() domain.OrderID {
	id, _ := domain.ParseOrderID(r.ID) // A malformed ID names no order in the store.
	return id
}

func (r orderRow) texts() []string { return []string{r.OrderLines, r.Metadata, r.More.String} }

func (r orderRow) mismatchTask(detail string) taskRow {
	return taskRow{Kind: orderMismatch, BizID: r.ID, ExpectedStatus: r.Status, Detail: detail}
}

// lossTask describes the row in the task, because the store's new history may overwrite it.
func (r orderRow) lossTask(cause string) taskRow {
	return taskRow{
		Kind: lostOrder, BizID: r.ID, ExpectedStatus: r.Status, PaymentRef: r.PaymentRef,
		ExpectedProgress: sqlstore.EncodeMore(new(r.progress())),
		Detail: fmt.Sprintf("%s: it was %s at version %d, %s with reference %q",
			cause, r.Status, r.Version, customerPhrase(r.CustomerID), r.ExternalRef),
	}
}
