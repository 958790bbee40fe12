package mirror

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"slices"
	"strconv"
	"time"

	"gorm.io/gorm"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/ports"
)

const (
	tasksAtOnce = 100
	maxRetries  = 3
)

// compensate works on the tasks that are due. An outage on either side is no task's fault, and costs none a retry.
func (m *Mirror) compensate(ctx context.Context) (more bool, err error) {
	if !m.prepared.Load() {
		return false, errUnprepared
	}
	listCtx, cancel := context.WithTimeout(ctx, stepTimeout)
	defer cancel()
	var due []Task
	if err := m.due(m.db.ORM(listCtx)).Select("id", "tenant").Order("next_attempt_at").Limit(tasksAtOnce).Find(&due).Error; err != nil {
		return false, err
	}
	byTenant := make(map[domain.Tenant][]uint64)
	for _, task := range due {
		byTenant[task.Tenant] = append(byTenant[task.Tenant], task.ID)
	}
	for tenant, ids := range byTenant {
		worked, stepErr := m.step(ctx, tenant, waitForTurn, func(s *step, ctx context.Context) error { return m.work(ctx, s, ids) })
		more, err = more || worked && len(due) == tasksAtOnce, errors.Join(err, stepErr)
	}
	return more, errors.Join(err, m.recordTasks(ctx), m.recordForkSpan(ctx))
}

func (m *Mirror) due(orm *gorm.DB) *gorm.DB {
	return m.tasks(orm).Where("status = ? AND next_attempt_at <= NOW(3) AND created_at <= NOW(3) - INTERVAL ? MICROSECOND", Pending, m.delay.Microseconds())
}

// work reads the tasks again, because another instance may have had the bookmark first.
func (m *Mirror) work(ctx context.Context, s *step, ids []uint64) error {
	var tasks []Task
	if err := m.due(s.tx).Where("id IN ?", ids).Find(&tasks).Error; err != nil {
		return err
	}
	for _, task := range tasks {
		obstacle, err := s.settle(ctx, &task)
		if errors.Is(err, ports.ErrDamaged) {
			obstacle = recordIsDamaged
		} else if err != nil {
			return err
		}
		if err := s.conclude(ctx, task, obstacle, m.delay); err != nil {
			return err
		}
	}
	s.more = true
	return s.stillAt(ctx, s.mark.Position)
}

func (s *step) conclude(ctx context.Context, task Task, obstacle string, delay time.Duration) error {
	columns := map[string]any{"status": Success, "last_error": obstacle}
	if obstacle != "" {
		backoff := delay << min(max(task.RetryCount, 0), maxRetries)
		columns["next_attempt_at"] = gorm.Expr("NOW(3) + INTERVAL ? MICROSECOND", (backoff/2 + rand.N(backoff)).Microseconds())
		columns["status"], columns["retry_count"] = Pending, task.RetryCount+1
	}
	if obstacle != "" && task.RetryCount+1 >= maxRetries {
		columns["status"] = Failed
		s.committed = append(s.committed, func() {
			slog.ErrorContext(ctx, "a compensation task failed and needs a person: see orderd compensation list", "task", task.ID, "kind", task.Kind, "tenant", task.Tenant)
		})
	}
	return s.tasks(s.tx).Where("id = ?", task.ID).Updates(columns).Error
}

// settle makes the mirror say what the store says. It returns what keeps the task from succeeding, if anything does.
func (s *step) settle(ctx context.Context, task *Task) (obstacle string, err error) {
	switch task.Kind {
	case stockMismatch:
		return s.settleStock(ctx, task.BizID)
	case orderMismatch, lostOrder:
		return s.settleOrder(ctx, task)
	case damagedEvent:
		return s.settleEvent(ctx, task.BizID)
	}
	return "this orderd does not know the kind of task", nil
}

// settleEvent leaves the records that the event changed to the rolling check.
func (s *step) settleEvent(ctx context.Context, number string) (obstacle string, err error) {
	seq, _ := strconv.ParseUint(number, 10, 64) // A malformed number names no event in the store.
	e, err := s.event(ctx, max(seq, 1))
	if e != nil && e.Type == unreadable {
		obstacle = recordIsDamaged
	}
	return obstacle, err
}

func (s *step) settleStock(ctx context.Context, sku string) (obstacle string, err error) {
	keys := domain.Keys{SKUs: []string{sku}}
	found, err := s.store.Load(ctx, s.tenant, keys)
	if err != nil {
		return "", err
	}
	return firstObstacle(s.putStock(keys.SKUs, found.Items))
}

func (s *step) settleOrder(ctx context.Context, task *Task) (obstacle string, err error) {
	id, _ := domain.ParseOrderID(task.BizID) // A malformed ID names no order in the store.
	found, err := s.store.Load(ctx, s.tenant, domain.Keys{Orders: []domain.OrderID{id}})
	if err != nil {
		return "", err
	}
	var stored *domain.Order
	if len(found.Orders) > 0 {
		stored = &found.Orders[0]
		if obstacle, err := firstObstacle(put(s, s.orders, []orderRow{s.orderRow(stored, found.Feed.Last)})); obstacle != "" || err != nil {
			return obstacle, err
		}
	}
	if task.Kind != lostOrder {
		return "", nil
	}
	retired, err := s.markLost(task, stored, found.Feed)
	switch {
	case err != nil || retired && stored == nil:
		return "", err
	case stored == nil:
		return "the store does not have the order", nil
	}
	return shortfall(task, stored), nil
}

// markLost flags the order's rows that neither the store nor retention accounts
// for. It reports whether the order was retired as the task expects it.
func (s *step) markLost(task *Task, stored *domain.Order, bounds domain.Feed) (retired bool, err error) {
	var rows []orderRow
	if err := s.in(s.orders).Where("id = ? AND NOT lost", task.BizID).Find(&rows).Error; err != nil {
		return false, err
	}
	for _, r := range rows {
		switch {
		case stored != nil && stored.Seq == r.Seq:
		case r.retired(bounds):
			retired = retired || shortfall(task, &domain.Order{Status: r.Status, PaymentRef: r.PaymentRef}) == ""
		default:
			if err := s.in(s.orders).Where("seq = ? AND id = ?", r.Seq, r.ID).Update("lost", true).Error; err != nil {
				return false, err
			}
		}
	}
	return retired, nil
}

var fulfilment = []domain.Status{domain.Created, domain.Paying, domain.Paid, domain.Shipped, domain.Completed}

// shortfall says how an order falls short of what a caller was told before the
// store lost it. Nobody relies on an expiry, and the store makes up for that itself.
func shortfall(task *Task, o *domain.Order) string {
	expected := slices.Index(fulfilment, task.ExpectedStatus)
	reached := o.Status == task.ExpectedStatus || task.ExpectedStatus == domain.Created || task.ExpectedStatus == domain.Expired ||
		expected >= 0 && slices.Index(fulfilment, o.Status) > expected
	switch {
	case !reached:
		return fmt.Sprintf("the order is %s in the store, and was %s", o.Status, task.ExpectedStatus)
	case task.PaymentRef != "" && o.PaymentRef != task.PaymentRef:
		return fmt.Sprintf("the order has payment %q in the store, and had %q", o.PaymentRef, task.PaymentRef)
	}
	return ""
}

func firstObstacle(refused []Task, err error) (string, error) {
	if len(refused) == 0 {
		return "", err
	}
	return refused[0].Detail, err
}
