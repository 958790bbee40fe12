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

func (m *Mirror) compensateAll(ctx context.Context) error {
	for {
		if more, err := m.compensate(ctx); !more {
			return err
		}
	}
}

// compensate works on the tasks that are due. An outage on either side is no task's fault, and costs none a retry.
func (m *Mirror) compensate(ctx context.Context) (more bool, err error) {
	if !m.prepared.Load() {
		return false, errUnprepared
	}
	listCtx, cancel := context.WithTimeout(ctx, transactionTimeout)
	defer cancel()
	var due []taskRow
	err = m.dueTasks(m.db.ORM(listCtx)).Select("id", "tenant").Order("next_attempt_at").Limit(tasksAtOnce).Find(&due).Error
	if err != nil {
		return false, err
	}
	byTenant := make(map[domain.Tenant][]uint64)
	for _, task := range due {
		byTenant[task.Tenant] = append(byTenant[task.Tenant], task.ID)
	}
	for tenant, ids := range byTenant {
		worked, txErr := m.transact(ctx, tenant, waitIfBusy, func(tx *mirrorTx, ctx context.Context) error {
			return m.workOnTasks(ctx, tx, ids)
		})
		if worked && len(due) == tasksAtOnce {
			more = true
		}
		if txErr != nil {
			err = errors.Join(err, fmt.Errorf("tenant %s: %w", tenant, txErr))
		}
	}
	return more, errors.Join(err, m.recordTasks(ctx), m.recordForkSpan(ctx))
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
