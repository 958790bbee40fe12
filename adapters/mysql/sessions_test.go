package mysql_test

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	gormmysql "gorm.io/driver/mysql"
	"gorm.io/gorm"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/testkit/testbed"
)

// A session is a row of the server's list of processes.
type session struct {
	ID   uint64 `gorm:"column:Id"`
	User string `gorm:"column:User"`
	Info string `gorm:"column:Info"` // the start of the statement that it runs
}

// sessions does not ask information_schema.processlist. That table is utf8mb3, and
// any query of it fails while some session runs a statement that holds a hash.
func (s *site) sessions() (all []session) {
	s.t.Helper()
	orm, err := gorm.Open(gormmysql.New(gormmysql.Config{Conn: s.db}))
	must(s.t, err)
	must(s.t, orm.Raw("SHOW PROCESSLIST").Scan(&all).Error)
	return all
}

// awaitStatement waits until some session runs a statement that begins so.
func (s *site) awaitStatement(start string) {
	s.t.Helper()
	running := func(p session) bool { return strings.HasPrefix(p.Info, s.named(start)) }
	testbed.Until(s.t, "a session runs "+start, func() bool { return slices.ContainsFunc(s.sessions(), running) })
}

func testTurnsLeaveAConnectionForTheAgenda(t *testing.T, s *site, _ *testbed.MySQLServer) {
	s.MaxConnections = 4
	store := s.open()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	for _, other := range []domain.Tenant{"a", "b"} {
		turn, err := store.Begin(ctx, other, true)
		must(t, err)
		defer turn.Close()
	}
	must(t, restock(ctx, store, nil))
}
