package mirror

import (
	"embed"
	"fmt"

	"gorm.io/gorm"

	"github.com/orderd/orderd/internal/storage/namespace"
	"github.com/orderd/orderd/internal/storage/sqldb"
	"github.com/orderd/orderd/ports"
)

//go:embed migrations
var migrations embed.FS

// format is the number of the last migration.
const format = 3

// tables are those of one namespace's mirror.
type tables struct {
	db                *sqldb.DB
	namespace, prefix string

	ordersTable, stockTable, locationsTable  string
	bookmarksTable, commitsTable, forksTable string
}

func openTables(config Config) (*tables, error) {
	name, err := namespace.Clean(config.Namespace)
	if err != nil {
		return nil, err
	}
	db, err := sqldb.Open(config.DSN, config.TLS, config.MaxConnections)
	if err != nil {
		return nil, fmt.Errorf("mirror: %w", err)
	}
	if config.AcceptDataLoss {
		db.AcceptDataLoss()
	}
	prefix := name + namespace.MirrorSuffix
	return &tables{
		db:             db,
		namespace:      name,
		prefix:         prefix,
		ordersTable:    prefix + "_orders",
		stockTable:     prefix + "_stock",
		locationsTable: prefix + "_locations",
		bookmarksTable: prefix + "_bookmarks",
		commitsTable:   prefix + "_commits",
		forksTable:     prefix + "_forks",
	}, nil
}

// checkFormat refuses tables that a later release has migrated while this one was running.
func (t *tables) checkFormat(tx *gorm.DB) error {
	var later []int
	err := tx.Raw(sqldb.LaterVersions(t.prefix, format)).Scan(&later).Error
	if err != nil || len(later) == 0 {
		return err
	}
	return fmt.Errorf("the mirror's tables: %w", ports.ErrNewerFormat)
}

// Close releases the connections to MySQL.
func (t *tables) Close() error { return t.db.Close() }
