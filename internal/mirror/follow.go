package mirror

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/orderd/orderd/domain"
)

const (
	eventsPerStep = 500
	deltasPerStep = 2000
	tenantsAtOnce = 4
)

// A commit is remembered so that a fork can be traced to it.
type commit struct {
	Tenant domain.Tenant `gorm:"primaryKey"`
	Seq    uint64        `gorm:"primaryKey"`
	Stamp  uint64
	At     time.Time
}

// follow takes one step for each tenant that has news.
func (m *Mirror) follow(ctx context.Context) (bool, error) {
	if err := m.prepare(ctx); err != nil {
		return false, err
	}
	marks, err := m.readBookmarks(ctx)
	if err != nil {
		return false, err
	}
	var anyMore atomic.Bool
	var group errgroup.Group
	group.SetLimit(tenantsAtOnce)
	for _, mark := range marks {
		group.Go(func() error {
			more, err := m.followTenant(ctx, mark)
			if more {
				anyMore.Store(true)
			}
			if err != nil {
				return fmt.Errorf("tenant %s: %w", mark.Tenant, err)
			}
			return nil
		})
	}
	err = group.Wait()
	return anyMore.Load(), err
}

// followTenant looks before it locks, so that a quiet tenant costs MySQL nothing.
func (m *Mirror) followTenant(ctx context.Context, mark bookmark) (more bool, err error) {
	lookCtx, cancel := context.WithTimeout(ctx, stepTimeout)
	defer cancel()
	news, intact, err := feed{m.store, mark.Tenant}.after(lookCtx, mark.Position, 1)
	if err != nil {
		return false, err
	}
	if !intact || len(news) > 0 {
		if more, err = m.step(ctx, mark.Tenant, skipIfBusy, (*step).advance); more || err != nil {
			return more, err
		}
	}
	if mark.copying() {
		return m.step(ctx, mark.Tenant, skipIfBusy, (*step).check)
	}
	return false, nil
}

// advance applies the next events, and moves the bookmark past them.
func (s *step) advance(ctx context.Context) error {
	unread, intact, err := s.after(ctx, s.mark.Position, eventsPerStep)
	switch {
	case err != nil:
		return err
	case !intact:
		return s.rejoin(ctx)
	case len(unread) == 0:
		return nil
	}
	events := fitting(unread)
	s.more = len(unread) == eventsPerStep || len(events) < len(unread)
	s.mark.Position = events[len(events)-1].Position
	if err := s.apply(ctx, footprintOf(events)); err != nil {
		return err
	}
	return s.remember(events)
}

func fitting(events []domain.Event) []domain.Event {
	deltas := 0
	for i := range events {
		if deltas += len(events[i].Stock); deltas > deltasPerStep && i > 0 {
			return events[:i]
		}
	}
	return events
}

func (s *step) apply(ctx context.Context, changed footprint) error {
	keys := domain.Keys{Orders: slices.Collect(maps.Keys(changed.orders)), SKUs: slices.Collect(maps.Keys(changed.skus))}
	found, err := s.store.Load(ctx, s.tenant, keys)
	if err != nil {
		return err
	}
	if err := s.stillAt(ctx, s.mark.Position); err != nil {
		return err
	}
	rows, missing := s.ordersAsOf(changed, &found)
	refusedOrders, err := put(s, s.orders, rows)
	if err != nil {
		return err
	}
	refusedStock, err := s.putStock(keys.SKUs, found.Items)
	if err != nil {
		return err
	}
	return s.openNew(slices.Concat(missing, refusedOrders, refusedStock))
}

// ordersAsOf returns a row for each order that stands as its event left it, and
// a task for each that the store should have and does not. An order that has
// moved on waits for its later event: were it copied now, and that event then
// lost, no fork would show.
func (s *step) ordersAsOf(changed footprint, found *domain.Records) (rows []orderRow, missing []Task) {
	stored := ordersByID(found.Orders)
	for id, e := range changed.orders {
		switch o := stored[id]; {
		case o != nil && o.Seq <= e.Seq && o.Version == e.OrderVersion:
			rows = append(rows, s.orderRow(o, e.Seq))
		case o != nil && o.Version > e.OrderVersion, e.Seq <= found.Feed.Trimmed.Seq:
		default:
			known := orderRow{ID: id.String(), Status: statusAfter(e), Version: e.OrderVersion, CustomerID: e.CustomerID, ExternalRef: e.ExternalRef}
			missing = append(missing, known.loss(fmt.Sprintf("the store has event %d and not its order", e.Seq)))
		}
	}
	return rows, missing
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
	for _, status := range domain.Statuses() {
		if status.Event() == e.Type {
			return status
		}
	}
	return domain.Created
}

func (s *step) remember(events []domain.Event) error {
	var commits []commit
	for i, e := range events {
		if i == len(events)-1 || events[i+1].Stamp != e.Stamp {
			commits = append(commits, commit{Tenant: s.tenant, Seq: e.Seq, Stamp: e.Stamp, At: e.At})
		}
	}
	return s.tx.Table(s.commits).Clauses(replacing).Create(&commits).Error
}
