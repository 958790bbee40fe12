// Package apikey makes API keys, and tells what a key allows. Keys live in a file or in the
// store, as hashes only. A key is 130 random bits, so a plain SHA-256 is enough.
package apikey

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"sync/atomic"
	"time"

	"github.com/orderd/orderd/domain"
)

// A Grant is what a key allows, and what it is called.
type Grant struct {
	Tenant   domain.Tenant // empty if Admin
	Admin    bool
	ReadOnly bool
	Public   bool // it may be printed in a page, and opens only the routes for browsers
	Name     string
}

func (g Grant) check() error {
	if g.Name != "" {
		name, err := domain.CleanName("name", g.Name)
		if err != nil {
			return err
		}
		if name != g.Name {
			return domain.Invalid("name must not begin or end with white space")
		}
	}
	switch {
	case g.Public && g.ReadOnly:
		return domain.Invalid("a public key never writes, and reads less than a read-only one: leave one of the two out")
	case !g.Admin:
		return g.Tenant.Check()
	case g.Tenant != "":
		return domain.Invalid("an admin key has no tenant: leave one of the two out")
	case g.Public:
		return domain.Invalid("an admin key cannot be public: leave one of the two out")
	}
	return nil
}

// A Hash is the SHA-256 of a key's secret.
type Hash [sha256.Size]byte

// A Key is all that is known of a key, which is all but its secret.
type Key struct {
	Grant
	ID      string // the beginning of the hash, in hexadecimal
	Hash    Hash
	Created time.Time // zero if the file does not say
	Stored  bool      // whether it is in the store, and not in the file

	latest *atomic.Pointer[finding]
}

const idBytes = 6

func newKey(grant Grant, hash Hash, created time.Time) Key {
	id := hex.EncodeToString(hash[:idBytes])
	return Key{Grant: grant, ID: id, Hash: hash, Created: created, latest: new(atomic.Pointer[finding])}
}

func generate(grant Grant) (key Key, secret string) {
	prefix := "orderd_"
	if grant.Public {
		prefix = "orderd_public_" // People can then tell which keys are safe in a page.
	}
	secret = prefix + rand.Text()
	created := time.Now().UTC().Truncate(time.Second)
	return newKey(grant, sha256.Sum256([]byte(secret)), created), secret
}

type keySet map[Hash]*Key

// Sort puts keys in order of tenant, and then oldest first.
func Sort(keys []Key) {
	slices.SortFunc(keys, func(a, b Key) int {
		return cmp.Or(cmp.Compare(a.Tenant, b.Tenant), a.Created.Compare(b.Created), cmp.Compare(a.ID, b.ID))
	})
}
