package agenda

import (
	"context"
	"errors"
	"math/rand/v2"

	"github.com/orderd/orderd/domain"
)

func newEpoch() domain.Epoch { return domain.Epoch(rand.Uint64()) }

// EpochIn returns the tenant's epoch, from records that were loaded with [StateKey].
func EpochIn(found domain.Records) domain.Epoch { return stateIn(found).Epoch }

// EndEpoch begins a new epoch, and defeats the commits that are under way. It brings no tenant into being.
func (a *Agenda) EndEpoch(ctx context.Context, tenant domain.Tenant) error {
	err := a.updateState(ctx, tenant, func(_ context.Context, state *tenantState) ([]entry, error) {
		state.Epoch = newEpoch()
		return nil, state.checkPresent()
	})
	if errors.Is(err, errAbsent) {
		return nil
	}
	return err
}

func (s *tenantState) checkPresent() error {
	if s.absent {
		return errAbsent
	}
	return nil
}
