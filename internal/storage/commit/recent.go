package commit

import (
	"cmp"
	"slices"
)

// recent keeps the records that were used lately, in two generations. When the young one is full it becomes
// the old one, whose records are forgotten. That costs a commit less than keeping them in order of use would.
type recent[K comparable, V any] struct {
	room       int // for one generation, in bytes
	young, old generation[K, V]
}

type generation[K comparable, V any] struct {
	records map[K]*sized[V]
	size    int
}

type sized[V any] struct {
	value V
	size  int
}

func (g *generation[K, V]) remove(key K) *sized[V] {
	record := g.records[key]
	if record != nil {
		g.size -= record.size
		delete(g.records, key)
	}
	return record
}

func (r *recent[K, V]) size() int { return r.young.size + r.old.size }

func (r *recent[K, V]) clear() { *r = recent[K, V]{room: r.room} }

func (r *recent[K, V]) has(key K) bool {
	return r.young.records[key] != nil || r.old.records[key] != nil
}

// getAll returns the records that it has, and the keys that it lacks.
func (r *recent[K, V]) getAll(keys []K) (found []V, lacking []K) {
	for i, key := range keys {
		if record := cmp.Or(r.young.records[key], r.old.records[key]); record != nil {
			found = append(slices.Grow(found, len(keys)-i), record.value)
		} else {
			lacking = append(slices.Grow(lacking, len(keys)-i), key)
		}
	}
	return found, lacking
}

func (r *recent[K, V]) put(key K, value V, size int) {
	if record := r.young.records[key]; record != nil && record.size == size {
		record.value = value
		return
	}
	r.remove(key)
	if r.young.size+size > r.room {
		r.old, r.young = r.young, generation[K, V]{}
	}
	if r.young.records == nil {
		r.young.records = make(map[K]*sized[V], len(r.old.records))
	}
	r.young.records[key] = &sized[V]{value, size}
	r.young.size += size
}

func (r *recent[K, V]) remove(key K) {
	r.young.remove(key)
	r.old.remove(key)
}
