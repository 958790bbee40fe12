package mysql

import (
	"database/sql"
	"fmt"
	"strings"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/sqldb"
	"github.com/orderd/orderd/ports"
)

// keepToFormat1 makes the store name nothing that the second migration adds or renames. It thus also
// reads tables that a crash left half migrated: nothing is committed to those until the migration ends.
func (s *store) keepToFormat1(prefix string) {
	s.inFormat1 = true
	s.laterFormats = sqldb.LaterVersions(prefix, 1)
	for _, columns := range []*string{&s.orders.columns, &s.stock.columns, &s.events.columns} {
		*columns = strings.Replace(*columns, ", more", ", NULL", 1)
	}
}

// fetchFormat1Feed fails once the tables have been upgraded, because their records may then hold more than is read.
func (t *tables) fetchFormat1Feed(b *sqldb.Batch, tenant domain.Tenant, feed *domain.Feed) {
	b.Add("SELECT "+feedColumns+" FROM "+t.tenants+" WHERE tenant = ?", string(tenant))
	b.EndQuery(func(rows *sql.Rows) error { return rows.Scan(&feed.Last, &feed.Trimmed.Seq, &feed.Trimmed.Stamp) })
	b.Add(t.laterFormats)
	b.EndQuery(func(*sql.Rows) error {
		return fmt.Errorf("%w: it was upgraded, so run the command again", ports.ErrChanged)
	})
}
