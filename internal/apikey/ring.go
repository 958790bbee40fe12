// Package apikey makes API keys, and tells which tenant a key belongs to. Only
// hashes are stored. A key is 130 random bits, so a plain SHA-256 is enough.
package apikey

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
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
	path   string
	grants atomic.Pointer[grants]
}

// Open reads a keys file. Without a path it returns nil. It refuses a file that
// has no keys, so that a restart after the last one was revoked lets nobody in.
func Open(path string) (*Ring, error) {
	if path == "" {
		return nil, nil
	}
	r := &Ring{path: path}
	switch count, err := r.Reload(); {
	case err != nil:
		return nil, err
	case count == 0:
		return nil, fmt.Errorf("keys file %s has no keys: add one with orderd key new, or leave --keys-file out", path)
	}
	return r, nil
}

// Reload reads the file again, and returns how many keys it has. After an error the keys stay as they were.
func (r *Ring) Reload() (int, error) {
	text, err := os.ReadFile(r.path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return 0, fmt.Errorf("keys file %s does not exist: make it with orderd key new", r.path)
	case err != nil:
		return 0, fmt.Errorf("cannot read the keys file: %w", err)
	}
	found, err := parse(text)
	if err != nil {
		return 0, fmt.Errorf("keys file %s: %w", r.path, err)
	}
	r.grants.Store(&found)
	return len(found), nil
}

// Required reports whether callers need a key. They still do after the last
// one is revoked, which shuts everyone out.
func (r *Ring) Required() bool { return r != nil }

// Lookup returns what a key allows. It compares hashes, so its timing tells nothing about any key.
func (r *Ring) Lookup(key string) (Grant, bool) {
	grant, ok := (*r.grants.Load())[sha256.Sum256([]byte(key))]
	return grant, ok
}
