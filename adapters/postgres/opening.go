package postgres

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"

	"github.com/orderd/orderd/internal/storage/durability"
)

// A kind of transaction is the two statements that open it. They overrule the server, the user and the session.
type kind struct {
	begin, settings string
	writes          bool
}

// The first columns say what the server is, since a pooler can lead each transaction to another.
// Every query has an index that gives its rows in order, whatever stale statistics say.
const everyOpening = `SELECT pg_is_in_recovery(),
	CASE WHEN current_setting('synchronous_standby_names') <> '' THEN pg_postmaster_start_time() END,
	current_setting('fsync')::bool, current_setting('full_page_writes')::bool,
	ARRAY[set_config('enable_seqscan', 'off', true), set_config('enable_sort', 'off', true),
		set_config('enable_bitmapscan', 'off', true), set_config('jit', 'off', true),`

// A dump may wait long for whoever reads it.
var reading = kind{
	begin:    "BEGIN ISOLATION LEVEL REPEATABLE READ, READ ONLY",
	settings: everyOpening + `set_config('idle_in_transaction_session_timeout', '0', true)]`,
}

// A writer that stalls or vanishes with a tenant's row is hung up on. Its write follows in the
// same round trip, so on a server that could lose it, the transaction is made unable to write.
var writing = kind{
	begin: "BEGIN ISOLATION LEVEL READ COMMITTED", writes: true,
	settings: everyOpening + `set_config('lock_timeout', '5s', true),
		set_config('idle_in_transaction_session_timeout', '2s', true),
		set_config('tcp_keepalives_idle', '2', true), set_config('tcp_keepalives_interval', '1', true),
		set_config('client_min_messages', 'warning', true),
		CASE WHEN current_setting('synchronous_commit') <> 'remote_apply' THEN set_config('synchronous_commit', 'on', true) END,
		CASE WHEN NOT ($1 OR current_setting('fsync')::bool AND current_setting('full_page_writes')::bool)
			THEN set_config('transaction_read_only', 'on', true) END]`,
}

var errStandby = errors.New("the PostgreSQL server is a standby: name the primary in the URL, or all hosts")

func (tx *transaction) queueOpening(ctx context.Context, batch *pgx.Batch) {
	var args []any
	if tx.kind.writes {
		args = append(args, tx.db.acceptsLoss)
	}
	batch.Queue(tx.kind.begin)
	batch.Queue(tx.kind.settings, args...).QueryRow(func(row pgx.Row) error {
		var standby, fsync, fullPages bool
		err := row.Scan(&standby, &tx.replicatedSince, &fsync, &fullPages, nil)
		switch {
		case err != nil:
			return err
		case standby:
			return errStandby
		case tx.kind.writes:
			return tx.db.judge.Refusal(ctx, tx.db.riskOf(fsync, fullPages), tx.db.acceptsLoss)
		}
		return nil
	})
}

func (db *database) riskOf(fsync, fullPages bool) durability.Risk {
	risk := durability.Risk{Server: "PostgreSQL (" + db.hosts.String() + ")", Remedy: "mend it with:"}
	check := func(name string, on bool) {
		if !on {
			risk.Causes = append(risk.Causes, name+" is off")
			risk.Remedy += " ALTER SYSTEM SET " + name + " = on;"
		}
	}
	check("fsync", fsync)
	check("full_page_writes", fullPages)
	risk.Remedy += " SELECT pg_reload_conf();"
	return risk
}
