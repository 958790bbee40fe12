package apikey

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/archive"
	"github.com/orderd/orderd/internal/storage/commit"
	"github.com/orderd/orderd/internal/storage/record"
	"github.com/orderd/orderd/internal/storage/reserved"
	"github.com/orderd/orderd/ports"
)

// maxStored is the most stored keys that a tenant has.
const maxStored = 100

// A stored key is a document of [reserved.Keys], named by its tenant, a slash and its ID.
const keyKind domain.Kind = "key"

// revisionKey names a document that gets a new random value with each change, so that an instance can tell by one small read.
var revisionKey = domain.DocumentKey{Kind: "revision"}

// A Record is a stored key, as the store and a dump have it.
type Record struct {
	SHA256   record.Digest `json:"sha256,omitzero"`
	Name     string        `json:"name,omitzero"`
	ReadOnly bool          `json:"read_only,omitzero"`
	Created  record.Time   `json:"created"`

	// PublicSHA256 stands in place of SHA256. A flag beside that would let a reader that ignores it take a public key for a full one.
	PublicSHA256 record.Digest `json:"public_sha256,omitzero"`
}

// Record returns the key's stored form.
func (k *Key) Record() Record {
	r := Record{Name: k.Name, ReadOnly: k.ReadOnly, Created: record.NewTime(k.Created)}
	if k.Public {
		r.PublicSHA256 = record.Digest(k.Hash)
	} else {
		r.SHA256 = record.Digest(k.Hash)
	}
	return r
}

// Key undoes [Key.Record], and refuses what orderd could not have written.
func (r *Record) Key(tenant domain.Tenant) (Key, error) {
	public, secret := r.PublicSHA256 != record.Digest{}, r.SHA256 != record.Digest{}
	if public == secret {
		return Key{}, domain.Invalid("a key has either a sha256 or a public_sha256")
	}
	grant := Grant{Tenant: tenant, ReadOnly: r.ReadOnly, Public: public, Name: r.Name}
	key := newKey(grant, Hash(cmp.Or(r.SHA256, r.PublicSHA256)), r.Created.Time())
	key.Stored = true
	return key, key.check()
}

func documentKey(tenant domain.Tenant, id string) domain.DocumentKey {
	return domain.DocumentKey{Kind: keyKind, Name: string(tenant) + "/" + id}
}

func (k *Key) document() domain.Document {
	value, _ := json.Marshal(k.Record(), jsontext.EscapeForHTML(true), jsontext.EscapeForJS(true)) // A record holds nothing that JSON cannot.
	return domain.Document{DocumentKey: documentKey(k.Tenant, k.ID), Value: value}
}

func decode(d domain.Document) (Key, error) {
	tenant, _, _ := strings.Cut(d.Name, "/")
	var r Record
	jsonErr := json.Unmarshal(d.Value, &r)
	key, err := r.Key(domain.Tenant(tenant))
	if errors.Join(jsonErr, err) != nil || documentKey(key.Tenant, key.ID) != d.DocumentKey {
		return Key{}, fmt.Errorf("%w: the stored key %q", ports.ErrDamaged, d.Name)
	}
	return key, nil
}

func rangeOf(tenant domain.Tenant) domain.Keys {
	const afterSlash = "0"
	all := domain.Range{Kind: keyKind, From: string(tenant) + "/", To: string(tenant) + afterSlash, Limit: maxStored}
	return domain.Keys{Ranges: []domain.Range{all}}
}

// EachStored visits every stored key, or the error that says that it is damaged.
func EachStored(ctx context.Context, store ports.Reader, visit func(Key, error) error) error {
	return archive.EachDocument(ctx, store, reserved.Keys, keyKind, func(d domain.Document) error {
		return visit(decode(d))
	})
}

// StoredOf returns a tenant's stored keys, by ID. It leaves out any that is damaged, and so opens nothing.
func StoredOf(ctx context.Context, store ports.Reader, tenant domain.Tenant) (keys []Key, err error) {
	found, err := store.Load(ctx, reserved.Keys, rangeOf(tenant))
	if err != nil {
		return nil, err
	}
	for _, d := range found.Listings[0].Documents {
		if key, err := decode(d); err == nil {
			keys = append(keys, key)
		}
	}
	return keys, nil
}

// IsStored reports whether the store has the tenant's key with the ID, damaged or not.
func IsStored(ctx context.Context, store ports.Reader, tenant domain.Tenant, id string) (bool, error) {
	found, err := store.Load(ctx, reserved.Keys, domain.Keys{Documents: []domain.DocumentKey{documentKey(tenant, id)}})
	return len(found.Documents) > 0, err
}

// tenantKeys is what the store has of one tenant's keys.
type tenantKeys struct {
	stored     []domain.Document
	restorable restorable
}

// An edit decides what becomes of a tenant's stored keys, given those that it has.
type edit func(ctx context.Context, has tenantKeys) (domain.Change, error)

// commitEdit commits the edit with a new revision.
func commitEdit(ctx context.Context, store *commit.Store, tenant domain.Tenant, decide edit) error {
	return store.Maintain(ctx, reserved.Keys, func(ctx context.Context, load commit.Load) (domain.Change, error) {
		keys := rangeOf(tenant)
		keys.Documents = []domain.DocumentKey{restorableKey(tenant)}
		found, err := load(ctx, keys)
		if err != nil {
			return domain.Change{}, err
		}
		has := tenantKeys{stored: found.Listings[0].Documents, restorable: restorableIn(found, tenant)}
		change, err := decide(ctx, has)
		if err != nil || change.Empty() {
			return domain.Change{}, err
		}
		revision := domain.Document{DocumentKey: revisionKey, Value: []byte(rand.Text())}
		change.Documents = append(change.Documents, revision)
		return change, nil
	})
}
