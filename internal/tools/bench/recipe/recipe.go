// Package recipe is the yardstick of orderd bench: the textbook ways to take an order, each
// request by itself, behind two of orderd's routes. A recipe stores an order once for its key
// and never oversells. It takes one line an order, and keeps no events, deadlines or indexes.
package recipe

import (
	"context"
	"errors"
	"fmt"

	"github.com/orderd/orderd/internal/storage/namespace"
)

// The names of the recipes.
const (
	Lua       = "lua"
	RedLock   = "redlock"
	RowLock   = "row-lock"
	EtcdMutex = "etcd-mutex"

	PostgresRowLock = "postgres-row-lock"
)

// Config says which recipe to open, and where its servers are.
type Config struct {
	Recipe    string
	Namespace string

	RedisURL            string
	RedlockNodes        []string
	MySQLDSN            string
	MySQLConnections    int
	PostgresURL         string
	PostgresConnections int
	EtcdEndpoints       []string
}

type order struct {
	key, sku string
	quantity int64
	body     []byte
}

var errSoldOut = errors.New("too few units are left")

// A Recipe keeps stock and orders on a server.
type Recipe interface {
	stock(ctx context.Context, sku string, units int64) error
	// place does nothing if the order's key is known. It may fail with errSoldOut.
	place(ctx context.Context, o order) error
	// Discard removes all that the recipe has stored, and disconnects.
	Discard(ctx context.Context) error
}

// Open connects to the recipe's servers.
func Open(ctx context.Context, c Config) (_ Recipe, err error) {
	// The name becomes part of SQL statements.
	c.Namespace, err = namespace.Clean(c.Namespace)
	if err != nil {
		return nil, err
	}
	switch c.Recipe {
	case Lua:
		return openLua(ctx, c)
	case RedLock:
		return openRedLock(ctx, c)
	case RowLock:
		return openMySQLRowLock(ctx, c)
	case PostgresRowLock:
		return openPostgresRowLock(ctx, c)
	case EtcdMutex:
		return openEtcdMutex(ctx, c)
	}
	return nil, fmt.Errorf("there is no recipe %q: choose %s, %s, %s, %s or %s",
		c.Recipe, Lua, RedLock, RowLock, PostgresRowLock, EtcdMutex)
}
