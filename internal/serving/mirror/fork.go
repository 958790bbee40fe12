package mirror

import (
	"context"
	"database/sql"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/process/metrics"
)

const lossesPerTx = 500

// A fork is a time that the store lost events which the mirror had read.
type fork struct {
	Tenant                       domain.Tenant
	LastKeptEvent, LastReadEvent uint64

	// Writes that the mirror had not read yet may have been lost in this span, without a trace.
	UnmirroredFrom  sql.NullTime
	UnmirroredUntil time.Time
}

// rejoin finds the way back to a feed that no longer has the bookmark's place.
func (tx *mirrorTx) rejoin(ctx context.Context) error {
	bounds, err := tx.bounds(ctx)
	if err != nil {
		return err
	}
	tx.more = true
	if bounds.Trimmed.Seq > tx.mark.Seq {
		tx.skipTo(ctx, bounds.Trimmed)
		return nil
	}
	kept, err := tx.lastKept(ctx, bounds)
	if err != nil {
		return err
	}
	if kept == tx.mark.Position {
		return fmt.Errorf("the store's feed has a hole after event %d: run orderd audit", kept.Seq)
	}
	// The bookmark stays until every loss has its task, so the next transaction finds the same fork.
	if done, err := tx.flagRetired(kept.Seq); err != nil || !done {
		return err
	}
	if done, err := tx.openLosses(kept.Seq); err != nil || !done {
		return err
	}
	return tx.rewindTo(ctx, kept)
}

// skipTo passes over events that were trimmed unread. The check copies the records in their place.
func (tx *mirrorTx) skipTo(ctx context.Context, trimmed domain.Position) {
	if read := tx.mark.Seq; read > 0 {
		tx.afterCommit = append(tx.afterCommit, func() {
			slog.WarnContext(ctx, "retention removed events that the mirror had not read: give every instance --mirror-dsn",
				"tenant", tx.tenant, "last_read_event", read, "last_trimmed_event", trimmed.Seq)
		})
	}
	tx.mark = bookmark{Tenant: tx.tenant, Position: trimmed, Trimmed: trimmed.Seq, CopyingStock: true, CopyingOrders: true}
}

// lastKept bisects the feed for the last event on whose stamp both sides agree.
func (tx *mirrorTx) lastKept(ctx context.Context, bounds domain.Feed) (domain.Position, error) {
	kept := bounds.Trimmed
	lost := min(tx.mark.Seq, bounds.Last) + 1
	for kept.Seq+1 < lost {
		middle := kept.Seq + (lost-kept.Seq)/2
		read, err := tx.commitOf(middle)
		if err != nil {
			return kept, err
		}
		stored, err := tx.event(ctx, middle)
		if err != nil {
			return kept, err
		}
		if stored != nil && stored.Stamp == read.Stamp {
			kept = stored.Position
		} else {
			lost = middle
		}
	}
	return kept, nil
}

// flagRetired flags some of the orders that were placed past the fork and
// that retention had removed, and reports whether none is left. The rows have to
// bear the flag, because the store's new history gives their numbers out again.
func (tx *mirrorTx) flagRetired(kept uint64) (done bool, err error) {
	ended := slices.DeleteFunc(domain.Statuses(), func(s domain.Status) bool { return !s.Ended() })
	const retiredPastFork = "last_event > ? AND last_event <= ? AND seq > ? AND status IN ? AND NOT lost"
	flagged := tx.tenantRows(tx.ordersTable).Where(retiredPastFork, kept, tx.mark.Trimmed, kept, ended).
		Order("last_event").Limit(lossesPerTx).Updates(map[string]any{"retired_before_fork": true, "last_event": 0})
	return flagged.RowsAffected < lossesPerTx, flagged.Error
}

// openLosses opens a task for some of the orders that were mirrored past the fork, and reports whether none is left.
func (tx *mirrorTx) openLosses(kept uint64) (done bool, err error) {
	pastTheFork := func() *gorm.DB {
		return tx.tenantRows(tx.ordersTable).Where("last_event > ?", kept).Order("last_event, seq, id").Limit(lossesPerTx)
	}
	var rows []orderRow
	if err := pastTheFork().Omit("metadata").Find(&rows).Error; err != nil {
		return false, err
	}
	var tasks []taskRow
	for _, r := range rows {
		if !r.Lost {
			tasks = append(tasks, r.lossTask(fmt.Sprintf("the store lost the events after %d", kept)))
		}
	}
	if err := tx.openTasks(tasks); err != nil {
		return false, err
	}
	err = pastTheFork().Updates(map[string]any{"lost": gorm.Expr("lost OR seq > ?", kept), "last_event": kept}).Error
	return len(rows) < lossesPerTx, err
}

// rewindTo records the fork, and moves the bookmark back to it.
func (tx *mirrorTx) rewindTo(ctx context.Context, kept domain.Position) error {
	f, err := tx.describeFork(ctx, kept)
	if err != nil {
		return err
	}
	if err := tx.orm.Table(tx.forksTable).Create(&f).Error; err != nil {
		return err
	}
	tx.afterCommit = append(tx.afterCommit, func() {
		metrics.MirrorForks.Add(ctx, 1)
		slog.ErrorContext(ctx, "the store lost acknowledged writes: each mirrored order has a task, "+
			"and orders in the unmirrored span may be gone too",
			"tenant", f.Tenant, "last_kept_event", f.LastKeptEvent, "last_read_event", f.LastReadEvent,
			"unmirrored_from", f.UnmirroredFrom.Time, "unmirrored_until", f.UnmirroredUntil)
	})
	tx.mark.Position = kept
	tx.mark.CopyingStock = true
	tx.mark.StockAfter = ""
	tx.mark.Trimmed = min(tx.mark.Trimmed, kept.Seq)
	return tx.tenantRows(tx.commitsTable).Where("seq > ?", kept.Seq).Delete(&commit{}).Error
}

// describeFork spans from the last event that the mirror read to the first of the store's new history.
func (tx *mirrorTx) describeFork(ctx context.Context, kept domain.Position) (fork, error) {
	f := fork{Tenant: tx.tenant, LastKeptEvent: kept.Seq, LastReadEvent: tx.mark.Seq}
	lastRead, err := tx.commitOf(tx.mark.Seq)
	if err != nil {
		return f, err
	}
	f.UnmirroredFrom = sql.NullTime{Time: lastRead.At, Valid: !lastRead.At.IsZero()}
	if f.UnmirroredUntil, err = tx.store.Now(ctx); err != nil {
		return f, err
	}
	firstNew, err := tx.event(ctx, kept.Seq+1)
	if firstNew != nil && firstNew.At.After(lastRead.At) {
		f.UnmirroredUntil = firstNew.At
	}
	return f, err
}
