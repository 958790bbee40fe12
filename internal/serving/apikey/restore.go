package apikey

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/commit"
	"github.com/orderd/orderd/internal/storage/reserved"
)

// maxRestorable bounds the list of a name that is deleted again and again. The oldest IDs go first.
const maxRestorable = 10 * maxStored

// restorable lists the keys that were still good when their tenant was deleted. It outlives the tenant,
// so that a restore can tell those from the keys that were revoked after its dump was taken.
type restorable struct {
	name    domain.DocumentKey
	deleted bool // whether this store has ever deleted the tenant
	ids     []string
}

// restorableKey is a hash, so that a deleted tenant's name does not stay behind.
func restorableKey(tenant domain.Tenant) domain.DocumentKey {
	return domain.DocumentKey{Kind: "restorable", Name: string(reserved.Annex(tenant))}
}

func restorableIn(found domain.Records, tenant domain.Tenant) restorable {
	r := restorable{name: restorableKey(tenant)}
	for _, d := range found.Documents {
		r.deleted, r.ids = true, strings.Fields(string(d.Value))
	}
	return r
}

func (r restorable) allows(id string) bool { return !r.deleted || slices.Contains(r.ids, id) }

// with returns what to store, if anything, for a deletion that takes the keys.
func (r restorable) with(keys []domain.Document) []domain.Document {
	if r.deleted && len(keys) == 0 {
		return nil
	}
	ids := slices.Clone(r.ids)
	for _, d := range keys {
		_, id, _ := strings.Cut(d.Name, "/")
		ids = append(omit(ids, id), id)
	}
	return r.listing(ids[max(len(ids)-maxRestorable, 0):])
}

// without returns what to store, if anything, for the revocation of one key.
func (r restorable) without(id string) []domain.Document {
	if !slices.Contains(r.ids, id) {
		return nil
	}
	return r.listing(omit(slices.Clone(r.ids), id))
}

func omit(ids []string, id string) []string {
	return slices.DeleteFunc(ids, func(other string) bool { return other == id })
}

func (r restorable) listing(ids []string) []domain.Document {
	return []domain.Document{{DocumentKey: r.name, Value: []byte(strings.Join(ids, " ") + "\n")}}
}

// Restore replaces a tenant's stored keys with those from a dump. It leaves out, and returns, those that have been revoked since.
func Restore(ctx context.Context, store *commit.Store, tenant domain.Tenant, dumped []Key) (revoked []Key, err error) {
	if len(dumped) > maxStored {
		return nil, errors.New("the dump is damaged: it has more of them than a tenant can")
	}
	err = commitEdit(ctx, store, tenant, func(_ context.Context, has tenantKeys) (change domain.Change, _ error) {
		revoked = nil
		for _, key := range dumped {
			if has.restorable.allows(key.ID) {
				change.Documents = append(change.Documents, key.document())
			} else {
				revoked = append(revoked, key)
			}
		}
		restored := namesOf(change.Documents)
		change.RemovedDocuments = slices.DeleteFunc(namesOf(has.stored), func(name domain.DocumentKey) bool {
			return slices.Contains(restored, name)
		})
		return change, nil
	})
	return revoked, err
}
