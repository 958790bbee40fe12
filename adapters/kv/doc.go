// Package kv makes a whole [ports.Store] of an ordered space of keys. It owns what the memory,
// embedded, Redis and etcd adapters share: the tables, the encoding of records, the indexes and the queries.
//
// A new backend implements [Space], as the example does, and calls [Open] with [Flat]. One whose server has
// structures or a clock of its own, as Redis has, implements [Engine] instead. Either only moves bytes.
package kv
