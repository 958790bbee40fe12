package sqldb

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"sync/atomic"
	"time"

	"github.com/orderd/orderd/internal/storage/durability"
)

// recheckInterval is how long a SET GLOBAL can go unnoticed.
const recheckInterval = time.Second

// A settingsCheck keeps writers from a server whose settings can lose acknowledged writes.
type settingsCheck struct {
	addr     string
	accepted bool
	judge    durability.Judge
	passed   atomic.Pointer[time.Time] // nil unless the latest check passed
}

// AcceptDataLoss allows writing to a server whose settings can lose acknowledged writes. Call it before the DB is used.
func (db *DB) AcceptDataLoss() { db.settings.accepted = true }

// isDue reports whether a session that has passed must be checked again.
func (c *settingsCheck) isDue() bool {
	passed := c.passed.Load()
	return passed == nil || time.Since(*passed) > recheckInterval
}

func (c *settingsCheck) run(ctx context.Context, conn driver.QueryerContext) error {
	// SHOW passes over a name that a server lacks, and takes no privilege.
	settings, err := show(ctx, conn, "SHOW GLOBAL VARIABLES WHERE Variable_name IN "+
		"('innodb_flush_log_at_trx_commit', 'sync_binlog', 'log_bin'); "+
		"SHOW GLOBAL STATUS LIKE 'Innodb_redo_log_enabled'")
	if err != nil {
		return fmt.Errorf("read MySQL's settings: %w", err)
	}
	if err := c.judge.Refusal(ctx, riskOf(c.addr, settings), c.accepted); err != nil {
		c.passed.Store(nil)
		return err
	}
	c.passed.Store(new(time.Now()))
	return nil
}

func riskOf(addr string, settings map[string]string) durability.Risk {
	risk := durability.Risk{
		Server: "MySQL (" + addr + ")",
		Remedy: "mend it, also in its option file, with:",
	}
	add := func(name, statement string) {
		risk.Causes = append(risk.Causes, name+" is "+settings[name])
		risk.Remedy += " " + statement + ";"
	}
	// MariaDB has a 3, which syncs once more than 1.
	if flush := settings["innodb_flush_log_at_trx_commit"]; flush == "0" || flush == "2" {
		add("innodb_flush_log_at_trx_commit", "SET GLOBAL innodb_flush_log_at_trx_commit = 1")
	}
	// Recovery rolls back a commit that the binary log lacks.
	if settings["log_bin"] == "ON" && settings["sync_binlog"] != "1" {
		add("sync_binlog", "SET GLOBAL sync_binlog = 1")
	}
	if settings["Innodb_redo_log_enabled"] == "OFF" {
		add("Innodb_redo_log_enabled", "ALTER INSTANCE ENABLE INNODB REDO_LOG")
	}
	return risk
}

// show returns the names and values that SHOW statements give.
func show(ctx context.Context, conn driver.QueryerContext, statements string) (map[string]string, error) {
	rows, err := conn.QueryContext(ctx, statements, nil)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	results := rows.(driver.RowsNextResultSet)
	values := make(map[string]string)
	for row := make([]driver.Value, 2); err == nil; {
		switch err = results.Next(row); {
		case err == nil:
			values[fmt.Sprintf("%s", row[0])] = fmt.Sprintf("%s", row[1])
		case errors.Is(err, io.EOF):
			err = results.NextResultSet()
		}
	}
	if !errors.Is(err, io.EOF) {
		return nil, err
	}
	return values, nil
}
