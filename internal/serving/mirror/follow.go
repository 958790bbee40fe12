package mirror

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/feed"
	"github.com/orderd/orderd/internal/storage/sqlstore"
)

const (
	eventsPerTx   = 500
	tenantsAtOnce = 4
)

// followTenant looks before it locks, so that a quiet tenant costs MySQL nothing.
func (m *Mirror) followTenant(ctx context.Context, mark bookmark) (more bool, err error) {
	if err := m.followLocations(ctx, mark); err != nil {
		return false, err
	}
	readCtx, cancel := context.WithTimeout(ctx, transactionTimeout)
	defer cancel()
	unread, intact, err := tenantReader{m.store, mark.Tenant}.after(readCtx, mark.Position, 1)
	if err != nil {
		return false, err
	}
	if !intact || len(unread) > 0 {
		more, err := m.transact(ctx, mark.Tenant, skipIfBusy, (*mirrorTx).advance)
		if more || err != nil {
			return more, err
		}
	}
	if mark.copying() {
		return m.transact(ctx, mark.Tenant, skipIfBusy, (*mirrorTx).check)
	}
	return false, nil
}

// advance applies the next events, and moves the bookmark past them.
func (tx *mirrorTx) advance(ctx context.Context) error {
	events, more, intact, err := tx.unread(ctx, tx.mark.Position, eventsPerTx)
	switch {
	case err != nil:
		return err
	case !intact:
		return tx.rejoin(ctx)
	case len(events) == 0:
		return nil
	}
	tx.more = more
	tx.mark.Position = events[len(events)-1].Position
	if err := tx.apply(ctx, keysChangedBy(events)); err != nil {
		return err
	}
	if err := tx.openNewTasks(damagedEvents(events)); err != nil {
		return err
	}
	return tx.recordCommits(events)
}

func damagedEvents(events []domain.Event) (tasks []Task) {
	for i := range events {
		if events[i].Type == feed.Unreadable {
			number := strconv.FormatUint(events[i].Seq, 10)
			tasks = append(tasks, Task{Kind: damagedEvent, BizID: number, Detail: recordIsDamaged})
		}
	}
	return tasks
}

func (tx *mirrorTx) apply(ctx context.Context, changed changedKeys) error {
	ids := slices.Collect(maps.Keys(changed.orders))
	skus := slices.Collect(maps.Keys(changed.skus))
	found, err := tx.load(ctx, ids, skus)
	if err != nil {
		return err
	}
	if err := tx.confirmPlace(ctx); err != nil {
		return err
	}
	tx.mark.noteTrimmed(found.Feed)
	rows, missing := tx.changedOrders(changed, &found)
	refusedOrders, err := put(tx, tx.ordersTable, rows)
	if err != nil {
		return err
	}
	stockTasks, err := tx.putStock(skus, &found.stock)
	if err != nil {
		return err
	}
	return tx.openNewTasks(slices.Concat(missing, refusedOrders, stockTasks))
}

// changedOrders returns a row for each order, and a task for each that the store
// should have and cannot give. An order that has moved on since its event is
// copied too, because a fork finds its losses among the rows.
func (tx *mirrorTx) changedOrders(changed changedKeys, found *loadResult) (rows []orderRow, missing []Task) {
	stored := ordersByID(found.Orders)
	for id, e := range changed.orders {
		o := stored[id]
		switch {
		case o != nil && o.Seq <= e.Seq && o.Version == e.OrderVersion:
			rows = append(rows, tx.orderRow(o, e.Seq))
		case o != nil && o.Version > e.OrderVersion:
			rows = append(rows, tx.orderRow(o, found.Feed.Last))
		case slices.Contains(found.damaged.Orders, id):
			missing = append(missing, rowFromEvent(e).lossTask(recordIsDamaged))
		case e.Seq > found.Feed.Trimmed.Seq:
			cause := fmt.Sprintf("the store has event %d and not its order", e.Seq)
			missing = append(missing, rowFromEvent(e).lossTask(cause))
		}
	}
	return rows, missing
}

func rowFromEvent(e *domain.Event) orderRow {
	return orderRow{ID: e.OrderID.String(), OrderColumns: sqlstore.OrderColumns{
		Status: statusAfter(e), Version: e.OrderVersion, CustomerID: e.CustomerID, ExternalRef: e.ExternalRef,
	}}
}

func ordersByID(orders []domain.Order) map[domain.OrderID]*domain.Order {
	byID := make(map[domain.OrderID]*domain.Order, len(orders))
	for i := range orders {
		byID[orders[i].ID] = &orders[i]
	}
	return byID
}

// statusAfter returns the least that an event says about its order's status.
func statusAfter(e *domain.Event) domain.Status {
	switch e.Type {
	case domain.OrderPartlyShipped, domain.OrderReturned, domain.OrderTrackingSet, domain.OrderPaymentSet, domain.OrderShipmentVoided:
		return domain.Paid
	}
	for _, status := range domain.Statuses() {
		if status.Event() == e.Type {
			return status
		}
	}
	return domain.Created
}
