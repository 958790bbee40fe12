// Package apikey makes API keys, and tells which tenant a key belongs to. Only
// hashes are stored. A key is 130 random bits, so a plain SHA-256 is enough.
package apikey

import (
	"crypto/sha256"
	"fmt"
	"os"
	"sync/atomic"

	"github.com/orderd/orderd/domain"
)

// A Grant is what a key allows.
type Grant struct {
	Tenant   domain.Tenant
	ReadOnly bool
}

type grants map[[sha256.Size]byte]Grant

// A Ring is the keys in one file. A nil Ring has none.
type Ring struct {
	path     string
	grants   atomic.Pointer[grants]
	required atomic.Bool
}

// Open reads a keys file. Without a path it returns nil.
func Open(path string) (*Ring, error) {
	if path == "" {
		return nil, nil
	}
	r := &Ring{path: path}
	_, err := r.Reload()
	return r, err
}

// Reload reads the file again, and returns how many keys it has. After an error the keys stay as they were.
func (r *Ring) Reload() (int, error) {
	text, err := os.ReadFile(r.path)
	if err != nil {
		return 0, fmt.Errorf("cannot read the keys file: %w; make one with orderd key new", err)
	}
	found, err := parse(text)
	if err != nil {
		return 0, fmt.Errorf("keys file %s: %w", r.path, err)
	}
	r.grants.Store(&found)
	if len(found) > 0 {
		r.required.Store(true)
	}
	return len(found), nil
}

// Required reports whether callers need a key. Once true it stays true, so that
// revoking the last key shuts everyone out and does not let everyone in.
func (r *Ring) Required() bool { return r != nil && r.required.Load() }

// Lookup returns what a key allows. It compares hashes, so its timing tells nothing about any key.
func (r *Ring) Lookup(key string) (Grant, bool) {
	grant, ok := (*r.grants.Load())[sha256.Sum256([]byte(key))]
	return grant, ok
}
