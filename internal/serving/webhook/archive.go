package webhook

import (
	"context"
	"errors"
	"math"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/commit"
	"github.com/orderd/orderd/ports"
)

// Consumed returns the number of the last event that retention may remove:
// the last that every endpoint has passed, unless it is disabled.
func Consumed(ctx context.Context, store ports.Reader, tenant domain.Tenant) (uint64, error) {
	state, err := readTenant(ctx, store, tenant)
	consumed := uint64(math.MaxUint64)
	for _, e := range state.endpoints {
		if e.Disabled == "" {
			consumed = min(consumed, e.Cursor.Seq)
		}
	}
	return consumed, err
}

// Any reports whether the tenant has an endpoint.
func Any(ctx context.Context, store ports.Reader, tenant domain.Tenant) (bool, error) {
	state, err := readTenant(ctx, store, tenant)
	return len(state.endpoints) > 0, err
}

// Damaged returns an error for each of the tenant's endpoints that orderd could not have written.
func Damaged(ctx context.Context, store ports.Reader, tenant domain.Tenant) (damage []error, err error) {
	state, err := readTenant(ctx, store, tenant)
	for _, e := range state.endpoints {
		if e.damage != nil {
			damage = append(damage, e.damage)
		}
	}
	return damage, err
}

// Restore stores one tenant's endpoints from a dump. Unless they are to
// resume, it disables them, so that a staging copy does not call production.
func Restore(ctx context.Context, store *commit.Store, tenant domain.Tenant, dumped []domain.Document, resume bool) error {
	if len(dumped) > MaxEndpoints {
		return errors.New("the dump is damaged: it has more of them than a tenant can")
	}
	var change domain.Change
	for _, d := range dumped {
		change.Documents = append(change.Documents, restored(d, resume))
	}
	return endpointsOf(store, tenant).commit(ctx, domain.Keys{}, func(domain.Records) (domain.Change, error) {
		return change, nil
	})
}

func restored(d domain.Document, resume bool) domain.Document {
	e := decode(d)
	if e.damage != nil {
		return d // It sends nothing, and must not cost a shop its backup.
	}
	e.Lease, e.Retry = Lease{}, Retry{}
	if !resume {
		e.disable(Restored)
	}
	return e.document()
}
