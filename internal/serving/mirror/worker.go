package mirror

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"gorm.io/gorm"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/process/pause"
	"github.com/orderd/orderd/ports"
)

const (
	tasksAtOnce = 100
	maxRetries  = 3
)

// compensate works on the tasks that are due. An outage on either side is no task's fault, and costs none a retry.
// A tenant that cannot be worked on is left out until the next call, so that its tasks keep no other's waiting.
func (m *Mirror) compensate(ctx context.Context) (failure error) {
	var stuck []domain.Tenant
	for {
		due, full, err := m.nextTasks(ctx, stuck)
		if err != nil {
			return err
		}
		for tenant, ids := range due {
			worked, err := m.transact(ctx, tenant, waitIfBusy, func(tx *mirrorTx, ctx context.Context) error {
				return m.workOnTasks(ctx, tx, ids)
			})
			if !worked {
				stuck = append(stuck, tenant)
			}
			if err != nil {
				failure = fmt.Errorf("tenant %s: %w", tenant, err)
			}
		}
		if err := errors.Join(m.recordTasks(ctx), m.recordForkSpan(ctx)); err != nil || !full {
			return errors.Join(failure, err)
		}
	}
}

// nextTasks returns the IDs of those that have been due longest, and whether there may be more.
func (m *Mirror) nextTasks(ctx context.Context, except []domain.Tenant) (ids map[domain.Tenant][]uint64, full bool, err error) {
	if !m.prepared.Load() {
		return nil, false, errUnprepared
	}
	ctx, cancel := context.WithTimeout(ctx, transactionTimeout)
	defer cancel()
	query := m.dueTasks(m.db.ORM(ctx))
	if len(except) > 0 {
		query = query.Where("tenant NOT IN ?", except)
	}
	var due []taskRow
	err = query.Select("id", "tenant").Order("next_attempt_at").Limit(tasksAtOnce).Find(&due).Error
	ids = make(map[domain.Tenant][]uint64)
	for _, task := range due {
		ids[task.Tenant] = append(ids[task.Tenant], task.ID)
	}
	return ids, len(due) == tasksAtOnce, err
}

func (m *Mirror) dueTasks(orm *gorm.DB) *gorm.DB {
	const isDue = "status = ? AND next_attempt_at <= NOW(3) AND created_at <= NOW(3) - INTERVAL ? MICROSECOND"
	return m.tasks(orm).Where(isDue, Pending, m.delay.Microseconds())
}

// workOnTasks reads the tasks again, because another instance may have had the bookmark first.
func (m *Mirror) workOnTasks(ctx context.Context, tx *mirrorTx, ids []uint64) error {
	var tasks []taskRow
	if err := m.dueTasks(tx.orm).Where("id IN ?", ids).Find(&tasks).Error; err != nil {
		return err
	}
	for _, task := range tasks {
		obstacle, err := tx.settle(ctx, &task)
		if errors.Is(err, ports.ErrDamaged) {
			obstacle = recordIsDamaged
		} else if err != nil {
			return err
		}
		if err := tx.recordAttempt(ctx, task, obstacle, m.delay); err != nil {
			return err
		}
	}
	tx.more = true
	return tx.confirmPlace(ctx)
}

func (tx *mirrorTx) recordAttempt(ctx context.Context, task taskRow, obstacle string, delay time.Duration) error {
	columns := map[string]any{"status": succeeded, "last_error": obstacle}
	if obstacle != "" {
		backoff := pause.Backoff{First: delay, Factor: 2, Most: delay << maxRetries}
		wait := pause.Jitter(backoff.After(task.RetryCount + 1))
		columns["next_attempt_at"] = gorm.Expr("NOW(3) + INTERVAL ? MICROSECOND", wait.Microseconds())
		columns["status"] = Pending
		columns["retry_count"] = task.RetryCount + 1
	}
	if obstacle != "" && task.RetryCount+1 >= maxRetries {
		columns["status"] = Failed
		tx.afterCommit = append(tx.afterCommit, func() {
			slog.ErrorContext(ctx, "a compensation task failed and needs a person: see orderd compensation list",
				"task", task.ID, "kind", task.Kind, "tenant", task.Tenant)
		})
	}
	return tx.tasks(tx.orm).Where("id = ?", task.ID).Updates(columns).Error
}
