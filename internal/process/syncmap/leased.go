package syncmap

import "sync"

// Leased has a value for each key that is in use, and keeps nothing for the others. The zero Leased is empty.
type Leased[K comparable, V any] struct {
	mu     sync.Mutex
	leases map[K]*lease[V]
}

type lease[V any] struct {
	value V
	users int
}

// Acquire returns the key's value, after making one if nobody is using it. Each call needs one of Release.
func (l *Leased[K, V]) Acquire(key K, newValue func() V) V {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.leases == nil {
		l.leases = make(map[K]*lease[V])
	}
	found := l.leases[key]
	if found == nil {
		found = &lease[V]{value: newValue()}
		l.leases[key] = found
	}
	found.users++
	return found.value
}

// Release ends one use of the key.
func (l *Leased[K, V]) Release(key K) {
	l.mu.Lock()
	defer l.mu.Unlock()
	found := l.leases[key]
	found.users--
	if found.users == 0 {
		delete(l.leases, key)
	}
}

// Users returns how many uses of the key have not ended.
func (l *Leased[K, V]) Users(key K) int {
	l.mu.Lock()
	defer l.mu.Unlock()
	if found := l.leases[key]; found != nil {
		return found.users
	}
	return 0
}
