package redis

import (
	"strings"

	"github.com/orderd/orderd/adapters/kv"
	"github.com/orderd/orderd/domain"
)

// A keyspace is a namespace's keys, which are part of the storage format:
//
//	<namespace>:marks                     hash: the format, and an unfinished restore
//	<namespace>:tenants                   set
//	<namespace>:lock:<tenant>             a RedLock node's grant
//	<namespace>:replicated:{#<n>}         hash: that the master of this key has had a replica
//	<namespace>:{<tenant>}:head           hash: the version and the feed
//	<namespace>:{<tenant>}:items          hash, and likewise orders, tallies and documents
//	<namespace>:{<tenant>}:skus           sorted set, and likewise document_names, events and the indexes
//	<namespace>:{<tenant>}:r:<key>        a receipt, with its expiry
//	<namespace>:{<tenant>}:c:<key>        a receipt in a replay cache
//	<namespace>:{<tenant>}:turns          list: writers that wait for a turn
//
// The braces keep a tenant on one shard of a Cluster. They come before any other bytes that could hold braces.
type keyspace string

func (k keyspace) marks() string   { return string(k) + ":marks" }
func (k keyspace) tenants() string { return string(k) + ":tenants" }
func (k keyspace) locks() string   { return string(k) + ":lock:" }

func (k keyspace) replicated(home domain.Tenant) string {
	return string(k) + ":replicated:{" + string(home) + "}"
}

func (k keyspace) of(tenant domain.Tenant) tenantKeys {
	return tenantKeys(string(k) + ":{" + string(tenant) + "}:")
}

// tenantOf returns the tenant of a key that has one.
func (k keyspace) tenantOf(key string) domain.Tenant {
	tenant, _, _ := strings.Cut(strings.TrimPrefix(key, string(k)+":{"), "}")
	return domain.Tenant(tenant)
}

type tenantKeys string

const (
	storedReceipts = "r:"
	cachedReceipts = "c:"
)

func (t tenantKeys) key(name string) string     { return string(t) + name }
func (t tenantKeys) turns() string              { return t.key("turns") }
func (t tenantKeys) receipt(name string) string { return string(t) + storedReceipts + name }

func (t tenantKeys) structure(s structure) string { return t.key(structureNames[s]) }

// structures returns the first KEYS of a script, as tables.lua expects them.
func (t tenantKeys) structures() []string {
	keys := make([]string, 0, structures)
	for s := head; s < structures; s++ {
		keys = append(keys, t.structure(s))
	}
	return keys
}

// A structure is one of a tenant's hashes or sorted sets. Its number is its place in a script's KEYS.
type structure int

const (
	none structure = iota
	head
	items
	orders
	tallies
	documents
	skus
	documentNames
	oldEvents
	oldBySeq
	byCustomer
	byExpiry
	structures

	lastHash = documents
)

var structureNames = [structures]string{
	head: "head", items: "items", orders: "orders", tallies: "tallies", documents: "documents",
	skus: "skus", documentNames: "document_names", oldEvents: "events",
	oldBySeq: "by_seq", byCustomer: "by_customer", byExpiry: "by_expiry",
}

// A layout is where a table keeps its values, and its names in order. The sorted sets have one
// score, so their members sort as bytes. An event of format 1 is a member: its name and then its value.
type layout struct{ values, names structure }

var layouts = [...]layout{
	kv.Versions:   {values: head},
	kv.Feeds:      {values: head},
	kv.Orders:     {values: orders},
	kv.Tallies:    {values: tallies},
	kv.Items:      {values: items, names: skus},
	kv.Documents:  {values: documents, names: documentNames},
	kv.ByCustomer: {names: byCustomer},
	kv.ByExpiry:   {names: byExpiry},
	kv.OldEvents:  {names: oldEvents},
	kv.OldBySeq:   {names: oldBySeq},
}

const eventNameBytes = 8

// field returns the key's name in its table. The version and the feed share a hash.
func field(key kv.Key) string {
	if key.Table == kv.Versions || key.Table == kv.Feeds {
		return string(rune(key.Table))
	}
	return key.Name
}
