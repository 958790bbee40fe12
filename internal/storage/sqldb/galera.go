package sqldb

import "context"

// syncWithGalera makes a session on a Galera node see every commit that any node has acknowledged. By default
// a node answers from what it has applied so far. Other servers lack the variables, or ignore them.
func syncWithGalera(ctx context.Context, s *session) error {
	found, err := show(ctx, s, "SHOW SESSION VARIABLES LIKE 'wsrep_sync_wait'")
	if err != nil || len(found) == 0 {
		return err
	}
	// The bits of 7 stand for reads and BEGIN, for UPDATE and DELETE, and for INSERT.
	// Dirty reads are those of a node that is cut off from its cluster.
	_, err = s.ExecContext(ctx, "SET SESSION wsrep_sync_wait = 7, wsrep_dirty_reads = OFF", nil)
	return err
}
