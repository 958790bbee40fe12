package kv

import (
	"context"
	"time"

	"github.com/orderd/orderd/domain"
)

// A Table holds one kind of entry for each tenant. Its letter is part of the storage format.
type Table byte

// The tables. Those marked ordered can be scanned. All but the indexes and OldEvents can be read by key.
const (
	Versions  Table = 'v' // one entry with an empty name: the guard
	Feeds     Table = 'f' // one entry with an empty name
	Items     Table = 'i' // by SKU; ordered
	Orders    Table = 'o' // by ID
	Tallies   Table = 't' // by SKU and customer
	Receipts  Table = 'r' // by key
	Documents Table = 'd' // by kind, a slash and name; ordered

	// The indexes are ordered, their values are empty, and their names end in an order's ID.
	ByCustomer Table = 'c'
	ByExpiry   Table = 'h'

	// Only format 1 adds to these, which later ones keep in blocks among the documents. They are ordered.
	OldEvents Table = 'e' // by number, in eight bytes
	OldBySeq  Table = 's' // an index
)

// A Key names an entry of one tenant. Names are arbitrary bytes.
type Key struct {
	Table Table
	Name  string
}

// An Entry is a name and its value.
type Entry struct {
	Name  string
	Value []byte
}

// A Write sets or deletes one entry.
type Write struct {
	Key
	Value     []byte
	Delete    bool
	MustBeNew bool      // for an order or a receipt: if the entry exists, the commit does not apply
	ExpiresAt time.Time // for a receipt: when the engine may drop it
	Replaces  []byte    // for an event of format 1: the value that it has now
}

// A Range is up to Limit names from From up to, but without, To. An empty To is the end of the table.
type Range struct {
	From, To string
	Reverse  bool
	Limit    int
}

// A Scan is a range of an ordered table.
type Scan struct {
	Table Table
	Range
}

// A Query is all that one read asks of a tenant.
type Query struct {
	Keys  []Key
	Scans []Scan
}

// A Reply answers a query, as things stood at one moment. Nobody modifies its values.
type Reply struct {
	Values [][]byte  // for each key; nil if it is absent
	Pages  [][]Entry // for each scan
}

// A Source reads tables.
type Source interface {
	Read(ctx context.Context, tenant domain.Tenant, query Query) (Reply, error)
	// Walk visits all of Items, Orders, Tallies or Receipts, a page at a time, in any order.
	Walk(ctx context.Context, tenant domain.Tenant, table Table, visit func([]Entry) error) error
	// Tenants is [ports.Reader.Tenants].
	Tenants(ctx context.Context) ([]domain.Tenant, error)
}

// A Commit is writes to one tenant, which name no key twice and begin with its new version.
// They apply if its stored version is as expected, and no entry that must be new exists.
type Commit struct {
	Tenant   domain.Tenant
	Expected []byte // nil for none
	Writes   []Write
}

// A Txn is a [ports.Session] in bytes.
type Txn interface {
	Read(ctx context.Context, query Query) (Reply, error)

	// Commit returns the version that each tenant has afterwards. Its error is that of every verdict.
	Commit(ctx context.Context, commits []Commit) ([][]byte, error)

	Shares() bool
	Confirm(ctx context.Context) error
	Close()
}

// An Engine stores tables. The methods without comments are those of [ports.Store].
type Engine interface {
	Source

	Begin(tenant domain.Tenant, takeTurn bool) Txn

	// Mark returns a value that belongs to the whole store, or "" if it was never set.
	Mark(ctx context.Context, name string) (string, error)
	// SetMark durably sets such a value.
	SetMark(ctx context.Context, name, value string) error

	Snapshot(ctx context.Context, only domain.Tenant, read func(Source) error) error
	Erase(ctx context.Context) error
	Now(ctx context.Context) (time.Time, error)
	Ping(ctx context.Context) error
	Close() error
}

// PageSize is how many entries a walk holds at a time.
const PageSize = 500
