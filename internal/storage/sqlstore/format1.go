package sqlstore

import (
	"fmt"
	"strings"

	"github.com/orderd/orderd/ports"
)

// KeepToFormat1 makes readers name nothing that MySQL's second migration adds or renames. They thus also
// read tables that a crash left half migrated: nothing is committed to those until the migration ends.
func (t *Tables) KeepToFormat1() {
	t.format = 1
	for _, table := range []*Table{t.orders.Table, t.stock.Table, t.events.Table} {
		table.selected = strings.Replace(table.selected, ", more", ", NULL", 1)
	}
}

// fetchFormat1Head fails once the tables have been upgraded, because their records may then hold more than is read.
func (l *load) fetchFormat1Head() {
	feed := &l.found.Feed
	scan := func(row Row) error { return row.Scan(&feed.Last, &feed.Trimmed.Seq, &feed.Trimmed.Stamp) }
	l.add(scan, "SELECT last_event, trimmed_event, trimmed_stamp FROM "+l.Heads.Name+" WHERE tenant = ?", l.tenant)
	l.failInLaterFormats(fmt.Errorf("%w: it was upgraded, so run the command again", ports.ErrChanged))
}
