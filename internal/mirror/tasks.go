package mirror

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/orderd/orderd/domain"
)

const taskTable = "compensation_task"

// A Kind says what a task is about.
type Kind string

const (
	lostOrder     Kind = "lost_order"     // the store no longer has the order, or a step of it
	orderMismatch Kind = "order_mismatch" // the mirror's row of an order is missing or wrong
	stockMismatch Kind = "stock_mismatch" // the mirror's row of an item is missing, wrong or left over
)

// A Status is a stage in a task's life.
type Status string

// The statuses of a task.
const (
	Pending Status = "PENDING"
	Success Status = "SUCCESS"
	Failed  Status = "FAILED"
)

// Statuses returns every status.
func Statuses() []Status { return []Status{Pending, Success, Failed} }

// A Task is a row of compensation_task: a place where the store and the mirror may disagree.
type Task struct {
	ID        uint64
	Namespace string
	Tenant    domain.Tenant
	Kind      Kind
	BizID     string // an order's ID, or a SKU

	// What the order should have come to. Both are empty for a SKU.
	ExpectedStatus domain.Status
	PaymentRef     string

	Status     Status
	RetryCount int
	Detail     string    // why the task was opened
	LastError  string    // why its last attempt failed
	CreatedAt  time.Time `gorm:"->;autoCreateTime:false"` // by MySQL's clock
}

func (t *tables) tasks(orm *gorm.DB) *gorm.DB {
	return orm.Table(taskTable).Where("namespace = ?", t.namespace)
}

func (s *step) open(tasks []Task) error {
	if len(tasks) == 0 {
		return nil
	}
	for i := range tasks {
		tasks[i].Namespace, tasks[i].Tenant, tasks[i].Status = s.namespace, s.tenant, Pending
	}
	return s.tx.Table(taskTable).Create(&tasks).Error
}

// openNew leaves out the tasks whose records already wait for the worker, or for a person and for the same reason.
func (s *step) openNew(tasks []Task) error {
	if len(tasks) == 0 {
		return nil
	}
	subjects := make([]string, len(tasks))
	for i := range tasks {
		subjects[i] = tasks[i].BizID
	}
	var unsettled []Task
	err := s.tasks(s.tx).Select("biz_id", "kind", "status").Where("tenant = ? AND biz_id IN ? AND status <> ?", s.tenant, subjects, Success).Find(&unsettled).Error
	if err != nil {
		return err
	}
	return s.open(slices.DeleteFunc(tasks, func(task Task) bool {
		return slices.ContainsFunc(unsettled, func(old Task) bool {
			return old.BizID == task.BizID && (old.Status == Pending || old.Kind == task.Kind)
		})
	}))
}

// A Desk is a person's way to the tasks. It needs no store.
type Desk struct{ *tables }

// OpenDesk connects to a mirror that orderd has set up.
func OpenDesk(ctx context.Context, config Config) (*Desk, error) {
	tables, err := openTables(config)
	if err != nil {
		return nil, err
	}
	// Creating the tables here would make a mistyped namespace look free of tasks.
	exists, err := tables.db.Prepared(ctx, tables.prefix, migrations)
	if err == nil && !exists {
		err = fmt.Errorf("this database has no mirror of namespace %s: check the DSN and the namespace", tables.namespace)
	}
	if err != nil {
		return nil, errors.Join(err, tables.Close())
	}
	return &Desk{tables}, nil
}

// List visits the tasks that have one of the statuses, oldest first, a page at a time.
func (d *Desk) List(ctx context.Context, statuses []Status, visit func([]Task) error) error {
	const pageSize = 1000
	var page []Task
	return d.tasks(d.db.ORM(ctx)).Where("status IN ?", statuses).FindInBatches(&page, pageSize, func(*gorm.DB, int) error { return visit(page) }).Error
}

// Retry hands failed tasks back to the worker: those named, or else all. It returns how many.
func (d *Desk) Retry(ctx context.Context, ids []uint64) (int64, error) {
	return d.updateFailed(ctx, ids, map[string]any{"status": Pending, "retry_count": 0, "next_attempt_at": gorm.Expr("NOW(3)")})
}

// Resolve closes failed tasks that a person has settled: those named, or else all. It returns how many.
func (d *Desk) Resolve(ctx context.Context, ids []uint64) (int64, error) {
	return d.updateFailed(ctx, ids, map[string]any{"status": Success})
}

func (d *Desk) updateFailed(ctx context.Context, ids []uint64, columns map[string]any) (changed int64, err error) {
	ids = slices.Compact(slices.Sorted(slices.Values(ids)))
	err = d.db.Transact(ctx, func(tx *gorm.DB) error {
		query := d.tasks(tx).Where("status = ?", Failed)
		if len(ids) > 0 {
			query = query.Where("id IN ?", ids)
		}
		result := query.Updates(columns)
		if changed = result.RowsAffected; result.Error == nil && changed < int64(len(ids)) {
			return fmt.Errorf("only %d of these %d tasks are %s, so none was changed: see orderd compensation list", changed, len(ids), Failed)
		}
		return result.Error
	})
	return changed, err
}
