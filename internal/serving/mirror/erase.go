package mirror

import (
	"context"
	"fmt"

	"gorm.io/gorm"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/record"
	"github.com/orderd/orderd/internal/storage/sqlstore"
)

// eventsPerErasureTx bounds the rows that one transaction looks through, since no index has them by customer.
const eventsPerErasureTx = 100_000

// EraseCustomer reaches the rows that no event will: those of orders that retention has
// removed, or that the store has lost. It also takes the customer's ID out of the tasks.
func (m *Mirror) EraseCustomer(ctx context.Context, tenant domain.Tenant, erasure domain.Erasure) error {
	if !m.prepared.Load() {
		return errUnprepared
	}
	for from := uint64(0); ; from += eventsPerErasureTx {
		more, err := m.holdBookmark(ctx, tenant, waitIfBusy, func(tx *mirrorTx, _ context.Context) error {
			return tx.eraseSome(erasure, from)
		})
		if err != nil || !more {
			return err
		}
	}
}

func (tx *mirrorTx) eraseSome(erasure domain.Erasure, from uint64) error {
	var rows []orderRow
	err := tx.tenantRows(tx.ordersTable).
		Where("seq >= ? AND seq < ? AND customer_id = ?", from, from+eventsPerErasureTx, erasure.CustomerID).Find(&rows).Error
	if err != nil {
		return err
	}
	for _, r := range rows {
		if err := tx.eraseRow(erasure, r); err != nil {
			return err
		}
	}
	var later []uint64
	err = tx.tenantRows(tx.ordersTable).Where("seq >= ?", from+eventsPerErasureTx).Limit(1).Pluck("seq", &later).Error
	if tx.more = len(later) > 0; tx.more || err != nil {
		return err
	}
	named, erased := customerPhrase(erasure.CustomerID), customerPhrase(domain.ErasedCustomer)
	return tx.tenantRows(taskTable).Where("namespace = ? AND INSTR(detail, ?) > 0", tx.namespace, named).
		Update("detail", gorm.Expr("REPLACE(detail, ?, ?)", named, erased)).Error
}

// eraseRow takes a column that cannot be read for an empty one, since anybody may have edited the row.
func (tx *mirrorTx) eraseRow(erasure domain.Erasure, r orderRow) error {
	stored := record.Order{Seq: r.Seq, CustomerID: r.CustomerID, Status: r.Status}
	_ = sqlstore.DecodeJSON([]byte(r.More.String), &stored.OrderMore)
	o := stored.Domain()
	if !erasure.Covers(&o) && !r.Lost && !r.RetiredBeforeFork {
		return nil
	}
	erased := tx.orderRow(o.WithoutPerson(), r.LastEvent)
	return tx.tenantRows(tx.ordersTable).Where("seq = ? AND id = ?", r.Seq, r.ID).
		Updates(map[string]any{"customer_id": erased.CustomerID, "metadata": erased.Metadata, "more": erased.More}).Error
}

// customerPhrase is how a task names a customer.
func customerPhrase(customerID string) string { return fmt.Sprintf("for customer %q", customerID) }
