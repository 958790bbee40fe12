package mirror

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/sqlstore"
)

// changedKeys name the records that some events changed.
type changedKeys struct {
	orders map[domain.OrderID]*domain.Event // the latest event of each
	skus   map[string]bool
}

func keysChangedBy(events []domain.Event) changedKeys {
	changed := changedKeys{orders: make(map[domain.OrderID]*domain.Event, len(events)), skus: make(map[string]bool)}
	for i, e := range events {
		if e.OrderVersion > 0 {
			changed.orders[e.OrderID] = &events[i]
		}
		for _, delta := range e.Stock {
			changed.skus[delta.SKU] = true
		}
	}
	return changed
}

// apply copies the changed records from the store.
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
func (tx *mirrorTx) changedOrders(changed changedKeys, found *loadResult) (rows []orderRow, missing []taskRow) {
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
