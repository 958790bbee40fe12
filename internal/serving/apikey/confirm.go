package apikey

import (
	"context"
	"errors"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/agenda"
)

// ErrRevoked is the error for a key that was good when its request began, and is no longer.
var ErrRevoked = errors.New("the key has been revoked")

// A finding is whether the store still had a key after its tenant was seen in an epoch. It holds for all of
// that epoch: a revocation removes the key before it ends the epoch, and a deletion before the name is free.
type finding struct {
	epoch  domain.Epoch
	stored bool
}

// Check returns [ErrRevoked] if this instance no longer honours the key as it was. It asks no store.
func (r *Ring) Check(key *Key) error {
	if now := r.find(key.Hash); now == nil || now.Grant != key.Grant {
		return ErrRevoked
	}
	return nil
}

// ConfirmIn is [Ring.Check] however stale the ring is, for a tenant that was just seen in the epoch.
// It reads a stored key once in each epoch.
func (r *Ring) ConfirmIn(ctx context.Context, key *Key, epoch domain.Epoch) error {
	if err := r.Check(key); err != nil || !key.Stored {
		return err
	}
	latest := key.latest.Load()
	if latest == nil || latest.epoch != epoch {
		stored, err := IsStored(ctx, r.store, key.Tenant, key.ID)
		if err != nil {
			return err
		}
		latest = &finding{epoch: epoch, stored: stored}
		key.latest.Store(latest)
	}
	if !latest.stored {
		return ErrRevoked
	}
	return nil
}

// Confirm is [Ring.ConfirmIn] for the present epoch, which costs a stored key one read.
// If it passes, all that was read before it was of the key's own tenant.
func (r *Ring) Confirm(ctx context.Context, key *Key) error {
	if !key.Stored {
		return r.Check(key)
	}
	found, err := r.store.Load(ctx, key.Tenant, agenda.StateKeys())
	if err != nil {
		return err
	}
	return r.ConfirmIn(ctx, key, agenda.StateIn(found).Epoch)
}
