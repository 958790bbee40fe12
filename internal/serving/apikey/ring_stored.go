package apikey

import (
	"context"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/process/background"
	"github.com/orderd/orderd/internal/storage/commit"
	"github.com/orderd/orderd/internal/storage/reserved"
)

const (
	// SpreadTime is how long a change to the stored keys may take to reach every instance's memory.
	SpreadTime = 5 * time.Second

	refreshInterval = time.Second
	refreshTimeout  = 30 * time.Second
)

// Attach reads the store's keys into the ring. It comes before any use of the ring that needs the store.
func (r *Ring) Attach(ctx context.Context, store *commit.Store) error {
	r.store = store
	if err := r.refresh(ctx); err != nil {
		return fmt.Errorf("read the stored keys: %w", err)
	}
	return nil
}

// Follow keeps the ring up with other instances' changes, until ctx ends. While the store is down, the keys stay as they were.
func (r *Ring) Follow(ctx context.Context) {
	background.Repeat(ctx, refreshInterval, r.refresh, "chore", "read the stored keys")
}

func (r *Ring) refresh(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, refreshTimeout)
	defer cancel()
	revision, err := r.readRevision(ctx)
	if err != nil || revision == r.revision {
		return err
	}
	r.mu.Lock()
	r.recent = make(keySet)
	r.mu.Unlock()

	keys := make(keySet)
	err = EachStored(ctx, r.store, func(key Key, damage error) error {
		if damage != nil {
			slog.ErrorContext(ctx, "a stored key is damaged and opens nothing: revoke it, and make another", "error", damage)
		} else {
			keys[key.Hash] = &key
		}
		return nil
	})
	if err != nil {
		return err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	maps.Copy(keys, r.recent)
	maps.DeleteFunc(keys, func(_ Hash, key *Key) bool { return key == nil })
	r.stored = keys
	r.revision = revision
	return nil
}

// readRevision waits briefly, so that a read that a dying server never answers does not delay the next.
func (r *Ring) readRevision(ctx context.Context) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, SpreadTime)
	defer cancel()
	found, err := r.store.Load(ctx, reserved.Keys, domain.Keys{Documents: []domain.DocumentKey{revisionKey}})
	if err != nil || len(found.Documents) == 0 {
		return "", err
	}
	return string(found.Documents[0].Value), nil
}

// remember makes a change count on this instance at once. A nil key is a revoked one.
func (r *Ring) remember(hash Hash, key *Key) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.recent[hash] = key
	if key == nil {
		delete(r.stored, hash)
	} else {
		r.stored[hash] = key
	}
}

// A Condition is checked inside a change to the stored keys, which applies only if no other came between.
type Condition func(context.Context) error

// Create makes and stores a tenant's key, and returns its secret.
func (r *Ring) Create(ctx context.Context, grant Grant, condition Condition) (key Key, secret string, err error) {
	if err := grant.check(); err != nil {
		return Key{}, "", err
	}
	key, secret = generate(grant)
	key.Stored = true
	err = commitEdit(ctx, r.store, grant.Tenant, func(ctx context.Context, has tenantKeys) (domain.Change, error) {
		if err := condition(ctx); err != nil {
			return domain.Change{}, err
		}
		if len(has.stored) >= maxStored {
			return domain.Change{}, domain.Invalid("a tenant has at most %d stored keys: revoke one first", maxStored)
		}
		return domain.Change{Documents: []domain.Document{key.document()}}, nil
	})
	if err != nil {
		return Key{}, "", err
	}
	r.remember(key.Hash, &key)
	return key, secret, nil
}

// Revoke removes the tenant's stored key that has the ID, for good: no restore of the tenant brings it back.
func (r *Ring) Revoke(ctx context.Context, tenant domain.Tenant, id string) error {
	named := documentKey(tenant, id)
	var revoked []domain.Document
	err := commitEdit(ctx, r.store, tenant, func(_ context.Context, has tenantKeys) (domain.Change, error) {
		revoked = slices.DeleteFunc(has.stored, func(d domain.Document) bool { return d.DocumentKey != named })
		return domain.Change{RemovedDocuments: namesOf(revoked), Documents: has.restorable.without(id)}, nil
	})
	if err == nil {
		r.forget(revoked)
	}
	return err
}

// RevokeAll removes the stored keys of a tenant that is being deleted, and reports whether there were any.
func (r *Ring) RevokeAll(ctx context.Context, tenant domain.Tenant, condition Condition) (bool, error) {
	var revoked []domain.Document
	err := commitEdit(ctx, r.store, tenant, func(ctx context.Context, has tenantKeys) (domain.Change, error) {
		revoked = has.stored
		return domain.Change{RemovedDocuments: namesOf(revoked), Documents: has.restorable.with(revoked)}, condition(ctx)
	})
	if err != nil {
		return false, err
	}
	r.forget(revoked)
	return len(revoked) > 0, nil
}

func (r *Ring) forget(revoked []domain.Document) {
	for _, d := range revoked {
		if key, err := decode(d); err == nil {
			r.remember(key.Hash, nil)
		}
	}
}

func namesOf(documents []domain.Document) (names []domain.DocumentKey) {
	for _, d := range documents {
		names = append(names, d.DocumentKey)
	}
	return names
}
