package mirror

import (
	"context"
	"strconv"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/feed"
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

func damagedEvents(events []domain.Event) (tasks []taskRow) {
	for i := range events {
		if events[i].Type == feed.Unreadable {
			number := strconv.FormatUint(events[i].Seq, 10)
			tasks = append(tasks, taskRow{Kind: damagedEvent, BizID: number, Detail: recordIsDamaged})
		}
	}
	return tasks
}
