package domain

import "slices"

// A table is a ledger's copy of one kind of record. It remembers which keys
// were asked for, so that none is loaded twice, and which were written, in order. The zero table is empty.
type table[K comparable, V any] struct {
	rows    map[K]row[V]
	written []K
}

// A row's pointers are nil where the record does not exist. What they point to
// is never modified: a write puts a new record in its place.
type row[V any] struct {
	stored, current *V
	dirty           bool
}

func newTable[K comparable, V any](size int) table[K, V] {
	return table[K, V]{rows: make(map[K]row[V], size)}
}

// want adds key to missing, unless it was asked for before.
func (t *table[K, V]) want(key K, missing *[]K) {
	if t.ask(key) {
		*missing = append(*missing, key)
	}
}

// ask reports whether this is the first that the table hears of the key.
func (t *table[K, V]) ask(key K) bool {
	_, known := t.rows[key]
	if !known {
		t.set(key, row[V]{})
	}
	return !known
}

// forget drops the records, and remembers that they were asked for.
func (t *table[K, V]) forget() {
	for key := range t.rows {
		t.rows[key] = row[V]{}
	}
}

func (t *table[K, V]) set(key K, r row[V]) {
	if t.rows == nil {
		t.rows = make(map[K]row[V])
	}
	t.rows[key] = r
}

// store takes a record as the store has it.
func (t *table[K, V]) store(key K, record *V) { t.set(key, row[V]{stored: record, current: record}) }

func (t *table[K, V]) get(key K) *V { return t.rows[key].current }

// put removes the record when it is handed nil.
func (t *table[K, V]) put(key K, record *V) {
	r := t.rows[key]
	if !r.dirty {
		t.written = append(t.written, key)
	}
	r.current, r.dirty = record, true
	t.set(key, r)
}

// writtenRecords returns the written records that exist.
func (t *table[K, V]) writtenRecords() []V {
	records := make([]V, 0, len(t.written))
	for _, key := range t.written {
		if record := t.get(key); record != nil {
			records = append(records, *record)
		}
	}
	return records
}

type orderTable struct{ table[OrderID, Order] }

func (t *orderTable) write(c *Change) {
	for i, id := range t.written {
		row := t.rows[id]
		left := len(t.written) - i // Orders are large, so each list grows only once.
		switch {
		case row.stored == nil:
			c.NewOrders = append(slices.Grow(c.NewOrders, left), *row.current)
		case row.current == nil:
			c.RemovedOrders = append(slices.Grow(c.RemovedOrders, left), *row.stored)
		default:
			c.RevisedOrders = append(slices.Grow(c.RevisedOrders, left), Revision{Before: *row.stored, After: *row.current})
		}
	}
}

type itemTable struct{ table[string, Item] }

func (t *itemTable) write(c *Change) {
	c.Items = t.writtenRecords()
	for _, sku := range t.written {
		if row := t.rows[sku]; row.current == nil && row.stored != nil {
			c.RemovedSKUs = append(c.RemovedSKUs, sku)
		}
	}
}
