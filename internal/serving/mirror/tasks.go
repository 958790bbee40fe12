package mirror

import (
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/orderd/orderd/domain"
)

const taskTable = "compensation_task"

// A taskKind says what a task is about.
type taskKind string

const (
	lostOrder        taskKind = "lost_order"        // the store no longer has the order, or a step of it
	orderMismatch    taskKind = "order_mismatch"    // the mirror's row of an order is missing or wrong
	stockMismatch    taskKind = "stock_mismatch"    // the mirror's row of an item is missing, wrong or left over
	locationMismatch taskKind = "location_mismatch" // the mirror's rows of locations are not the store's
	damagedEvent     taskKind = "damaged_event"     // the store cannot read an event, so the mirror passed over it
)

// A Status is a stage in a task's life.
type Status string

// The statuses of a task.
const (
	Pending   Status = "PENDING"
	succeeded Status = "SUCCESS"
	Failed    Status = "FAILED"
)

var statuses = []Status{Pending, succeeded, Failed}

// A taskRow is a task: a place where the store and the mirror may disagree.
type taskRow struct {
	ID        uint64
	Namespace string
	Tenant    domain.Tenant
	Kind      taskKind
	BizID     string // an order's ID, a SKU, an event's number, or "locations"

	// What the order should have come to. All are empty in a task about anything else.
	ExpectedStatus   domain.Status
	PaymentRef       string
	ExpectedProgress string // JSON

	Status     Status
	RetryCount int
	Detail     string    // why the task was opened
	LastError  string    // why its last attempt failed
	CreatedAt  time.Time `gorm:"->;autoCreateTime:false"` // by MySQL's clock
}

func (t *tables) tasks(orm *gorm.DB) *gorm.DB {
	return orm.Table(taskTable).Where("namespace = ?", t.namespace)
}

func (tx *mirrorTx) openTasks(tasks []taskRow) error {
	if len(tasks) == 0 {
		return nil
	}
	for i := range tasks {
		tasks[i].Namespace = tx.namespace
		tasks[i].Tenant = tx.tenant
		tasks[i].Status = Pending
	}
	const tasksPerPacket = 100 // A task, with its detail escaped, takes a few KiB at most.
	return tx.orm.Table(taskTable).CreateInBatches(&tasks, tasksPerPacket).Error
}

// covers reports whether settling t will settle other too. The worker mends an order's row on its way to judging a loss.
func (t *taskRow) covers(other *taskRow) bool {
	mendsRow := t.Status == Pending && t.Kind == lostOrder && other.Kind == orderMismatch
	return t.BizID == other.BizID && (t.Kind == other.Kind || mendsRow)
}

// openNewTasks leaves out the tasks that an unsettled one covers.
func (tx *mirrorTx) openNewTasks(tasks []taskRow) error {
	if len(tasks) == 0 {
		return nil
	}
	subjects := make([]string, len(tasks))
	for i := range tasks {
		subjects[i] = tasks[i].BizID
	}
	var unsettled []taskRow
	err := tx.tasks(tx.orm).Select("biz_id", "kind", "status").
		Where("tenant = ? AND biz_id IN ? AND status <> ?", tx.tenant, subjects, succeeded).Find(&unsettled).Error
	if err != nil {
		return err
	}
	return tx.openTasks(slices.DeleteFunc(tasks, func(task taskRow) bool {
		return slices.ContainsFunc(unsettled, func(old taskRow) bool { return old.covers(&task) })
	}))
}
