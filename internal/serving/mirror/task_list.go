package mirror

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"
	"unicode"

	"gorm.io/gorm"
)

// A TaskList lets an operator list, retry and resolve tasks. It needs no store.
type TaskList struct{ *tables }

// OpenTaskList connects to a mirror that orderd has set up.
func OpenTaskList(ctx context.Context, config Config) (*TaskList, error) {
	config.AcceptDataLoss = true // A task whose change is lost shows up again.
	tables, err := openTables(config)
	if err != nil {
		return nil, err
	}
	// Creating the tables here would make a mistyped namespace look free of tasks.
	version, err := tables.db.Version(ctx, tables.prefix, migrations)
	if err == nil && version == 0 {
		err = fmt.Errorf("this database has no mirror of namespace %s: check the DSN and the namespace", tables.namespace)
	}
	if err != nil {
		return nil, errors.Join(err, tables.Close())
	}
	return &TaskList{tables}, nil
}

// Print writes a table of the tasks that have one of the statuses, oldest first.
func (l *TaskList) Print(ctx context.Context, w io.Writer, wanted []string) error {
	const pageSize = 1000
	chosen := make([]Status, len(wanted))
	for i, word := range wanted {
		chosen[i] = Status(strings.ToUpper(word))
		if !slices.Contains(statuses, chosen[i]) {
			return fmt.Errorf("%q is not a status: choose from %s", word, statuses)
		}
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	printRow(table, "ID", "STATUS", "RETRIES", "CREATED", "TENANT", "KIND", "BIZ_ID", "EXPECTED", "DETAIL")
	var page []taskRow
	err := l.tasks(l.db.ORM(ctx)).Where("status IN ?", chosen).FindInBatches(&page, pageSize, func(*gorm.DB, int) error {
		for _, t := range page {
			printTask(table, &t)
		}
		return table.Flush()
	}).Error
	if err != nil {
		return err
	}
	return table.Flush()
}

func printTask(table *tabwriter.Writer, t *taskRow) {
	expected := cmp.Or(string(t.ExpectedStatus), "-")
	detail := strings.TrimSuffix(t.Detail+"; "+t.LastError, "; ")
	printRow(table, strconv.FormatUint(t.ID, 10), string(t.Status), strconv.Itoa(t.RetryCount),
		t.CreatedAt.Format(time.RFC3339), string(t.Tenant), string(t.Kind), t.BizID, expected, detail)
}

// printRow quotes a cell that a terminal could take for anything but text. The table reports errors when it is flushed.
func printRow(table *tabwriter.Writer, cells ...string) {
	for i, cell := range cells {
		if strings.ContainsFunc(cell, func(r rune) bool { return !unicode.IsPrint(r) }) {
			cells[i] = strconv.Quote(cell)
		}
	}
	_, _ = fmt.Fprintln(table, strings.Join(cells, "\t"))
}

// Retry hands failed tasks back to the worker: those named, or else all. It returns how many.
func (l *TaskList) Retry(ctx context.Context, ids []uint64) (int64, error) {
	return l.updateFailed(ctx, ids, map[string]any{"status": Pending, "retry_count": 0, "next_attempt_at": gorm.Expr("NOW(3)")})
}

// Resolve closes failed tasks that a person has settled: those named, or else all. It returns how many.
func (l *TaskList) Resolve(ctx context.Context, ids []uint64) (int64, error) {
	return l.updateFailed(ctx, ids, map[string]any{"status": succeeded})
}

func (l *TaskList) updateFailed(ctx context.Context, ids []uint64, columns map[string]any) (changed int64, err error) {
	ids = slices.Compact(slices.Sorted(slices.Values(ids)))
	err = l.db.Transact(ctx, func(tx *gorm.DB) error {
		query := l.tasks(tx).Where("status = ?", Failed)
		if len(ids) > 0 {
			query = query.Where("id IN ?", ids)
		}
		result := query.Updates(columns)
		changed = result.RowsAffected
		if result.Error == nil && changed < int64(len(ids)) {
			return fmt.Errorf("only %d of these %d tasks are %s, so none was changed: see orderd compensation list",
				changed, len(ids), Failed)
		}
		return result.Error
	})
	return changed, err
}
