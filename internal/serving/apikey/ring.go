package apikey

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/commit"
)

// A Ring is the keys that an instance honours, in memory: those of one file, and those of the store. A nil Ring has none.
type Ring struct {
	path  string
	store *commit.Store

	revision string // of the stored keys; only the goroutine that refreshes uses it

	mu           sync.RWMutex
	file, stored keySet
	fileRead     time.Time
	recent       keySet // this instance's changes since the latest reading of the store began, with nil for a revoked key
}

// NewRing returns a ring that has read nothing. It can change the store's keys, and honours only those that it makes.
func NewRing(store *commit.Store) *Ring {
	return &Ring{store: store, stored: make(keySet), recent: make(keySet)}
}

// Open reads a keys file. Without a path it returns nil. It refuses a file that
// has no keys, so that a restart after the last one was revoked lets nobody in.
func Open(path string) (*Ring, error) {
	if path == "" {
		return nil, nil
	}
	r := NewRing(nil)
	r.path = path
	count, _, err := r.Reload()
	if err != nil {
		return nil, err
	}
	if count == 0 {
		return nil, fmt.Errorf("keys file %s has no keys: add one with orderd key new, or leave --keys-file out", path)
	}
	return r, nil
}

// Reload reads the file again, and returns how many keys it has, and the tenants' keys that it has no longer.
// After an error the keys stay as they were.
func (r *Ring) Reload() (count int, revoked []Key, err error) {
	began := time.Now()
	found, _, err := readFile(r.path)
	if err != nil {
		return 0, nil, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for hash, key := range r.file {
		if now := found[hash]; !key.Admin && (now == nil || now.Tenant != key.Tenant) {
			revoked = append(revoked, *key)
		}
	}
	r.file, r.fileRead = found, began
	return len(found), revoked, nil
}

// LeftFile reports whether a tenant's key, which the file had at some time, has been taken out since.
// A file that was read before that time cannot tell, because the key may have been added after.
func (r *Ring) LeftFile(tenant domain.Tenant, id string, since time.Time) bool {
	if r == nil {
		return false
	}
	r.mu.RLock()
	read := r.fileRead
	r.mu.RUnlock()
	return read.After(since) && !slices.ContainsFunc(r.InFile(tenant), func(key Key) bool { return key.ID == id })
}

// Required reports whether callers need a key. They still do after the last
// one is revoked, which shuts everyone out.
func (r *Ring) Required() bool { return r != nil }

// Lookup returns the key that has the secret. It asks no store. It compares hashes, so its timing tells nothing about any key.
func (r *Ring) Lookup(secret string) (*Key, bool) {
	key := r.find(sha256.Sum256([]byte(secret)))
	return key, key != nil
}

func (r *Ring) find(hash Hash) *Key {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return cmp.Or(r.file[hash], r.stored[hash])
}

// InFile returns the tenant's keys that are in the file.
func (r *Ring) InFile(tenant domain.Tenant) (keys []Key) {
	r.mu.RLock()
	defer r.mu.RUnlock()
	for _, key := range r.file {
		if key.Tenant == tenant {
			keys = append(keys, *key)
		}
	}
	return keys
}

// Tenants returns the tenant of each key that has one, in any order.
func (r *Ring) Tenants() (tenants []domain.Tenant) {
	r.mu.RLock()
	defer r.mu.RUnlock()
	for _, keys := range []keySet{r.file, r.stored} {
		for _, key := range keys {
			if !key.Admin {
				tenants = append(tenants, key.Tenant)
			}
		}
	}
	return tenants
}
