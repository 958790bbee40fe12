package postgres

import (
	"context"
	_ "embed"
	"fmt"
	"strings"
	"time"

	"gorm.io/gorm"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/reserved"
)

//go:embed schema.sql
var schema string

// prepareTimeout allows for a busy server, and for waiting behind another instance.
const prepareTimeout = 30 * time.Second

// prepareTables needs no right to create tables once they exist.
func (s *store) prepareTables(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, prepareTimeout)
	defer cancel()
	// The server's settings are judged as a writer's transaction begins.
	err := s.db.Transact(ctx, func(tx *gorm.DB) error {
		if err := tx.Exec("SELECT pg_advisory_xact_lock(hashtext(?))", "orderd."+s.prefix).Error; err != nil {
			return err
		}
		if tx.Migrator().HasTable(s.Heads.Name) {
			return nil
		}
		err := tx.Exec(strings.ReplaceAll(schema, "{prefix}", s.prefix)).Error
		if code(err) == insufficientPrivilege || code(err) == noSchema {
			return fmt.Errorf("cannot create the %s tables in PostgreSQL (%w): "+
				"grant the user CREATE on the first schema of its search_path, such as public", s.prefix, err)
		}
		return err
	})
	if err != nil {
		return err
	}
	return s.requireTables(ctx)
}

// requireTables fails for tables of a later format too.
func (s *store) requireTables(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, prepareTimeout)
	defer cancel()
	_, err := s.Load(ctx, reserved.Agenda, domain.Keys{})
	if code(err) == undefinedTable {
		return fmt.Errorf("this database has no store of namespace %s: check the URL and the namespace", s.prefix)
	}
	return err
}
