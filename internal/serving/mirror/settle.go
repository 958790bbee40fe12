package mirror

import (
	"context"
	"strconv"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/feed"
)

// settle makes the mirror say what the store says. It returns what keeps the task from succeeding, if anything does.
func (tx *mirrorTx) settle(ctx context.Context, task *taskRow) (obstacle string, err error) {
	switch task.Kind {
	case stockMismatch:
		return tx.settleStock(ctx, task.BizID)
	case orderMismatch, lostOrder:
		return tx.settleOrder(ctx, task)
	case locationMismatch:
		return firstObstacle(tx.copyLocations(ctx))
	case damagedEvent:
		return tx.settleEvent(ctx, task.BizID)
	}
	return "this orderd does not know the kind of task", nil
}

// settleEvent leaves the records that the event changed to the rolling check.
func (tx *mirrorTx) settleEvent(ctx context.Context, number string) (obstacle string, err error) {
	seq, _ := strconv.ParseUint(number, 10, 64) // A malformed number names no event in the store.
	e, err := tx.event(ctx, max(seq, 1))
	if e != nil && e.Type == feed.Unreadable {
		obstacle = recordIsDamaged
	}
	return obstacle, err
}

func (tx *mirrorTx) settleStock(ctx context.Context, sku string) (obstacle string, err error) {
	skus := []string{sku}
	found, err := tx.load(ctx, nil, skus)
	if err != nil {
		return "", err
	}
	return firstObstacle(tx.putStock(skus, &found.stock))
}

func (tx *mirrorTx) settleOrder(ctx context.Context, task *taskRow) (obstacle string, err error) {
	id, _ := domain.ParseOrderID(task.BizID) // A malformed ID names no order in the store.
	found, err := tx.store.Load(ctx, tx.tenant, domain.Keys{Orders: []domain.OrderID{id}})
	if err != nil {
		return "", err
	}
	var stored *domain.Order
	if len(found.Orders) > 0 {
		stored = &found.Orders[0]
		rows := []orderRow{tx.orderRow(stored, found.Feed.Last)}
		obstacle, err := firstObstacle(put(tx, tx.ordersTable, rows))
		if obstacle != "" || err != nil {
			return obstacle, err
		}
	}
	if task.Kind != lostOrder {
		return "", nil
	}
	retired, err := tx.markLost(task, stored, found.Feed)
	switch {
	case err != nil || retired && stored == nil:
		return "", err
	case stored == nil:
		return "the store does not have the order", nil
	}
	return task.shortfall(tx.orderRow(stored, 0)), nil
}

// markLost flags the order's rows that neither the store nor retention accounts
// for. It reports whether the order was retired as the task expects it.
func (tx *mirrorTx) markLost(task *taskRow, stored *domain.Order, bounds domain.Feed) (retired bool, err error) {
	var rows []orderRow
	if err := tx.tenantRows(tx.ordersTable).Where("id = ? AND NOT lost", task.BizID).Find(&rows).Error; err != nil {
		return false, err
	}
	for _, r := range rows {
		switch {
		case stored != nil && stored.Seq == r.Seq:
		case r.retired(bounds):
			retired = retired || task.shortfall(r) == ""
		default:
			err := tx.tenantRows(tx.ordersTable).Where("seq = ? AND id = ?", r.Seq, r.ID).Update("lost", true).Error
			if err != nil {
				return false, err
			}
		}
	}
	return retired, nil
}

func firstObstacle(refused []taskRow, err error) (string, error) {
	if len(refused) == 0 {
		return "", err
	}
	return refused[0].Detail, err
}
