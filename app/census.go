package app

import (
	"context"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/agenda"
	"github.com/orderd/orderd/internal/storage/chore"
	"github.com/orderd/orderd/internal/storage/index"
)

// censusChore counts the orders that came by an upgrade or a restore.
func (s *Service) censusChore() chore.Chore {
	return chore.Chore{
		Topic: agenda.Census, Name: "count the open orders", Interval: indexInterval, Next: s.nextCensus,
		Work: inParts(indexInterval, func(tenant domain.Tenant) chorePart {
			return func(ctx context.Context) (more bool, err error) { return s.countPart(ctx, tenant) }
		}),
	}
}

func (s *Service) nextCensus(ctx context.Context, tenant domain.Tenant) (agenda.Need, error) {
	found, state, err := s.loadWithIndexes(ctx, tenant, agenda.StateKeys())
	if err != nil || state.Census.Uncounted == 0 || agenda.ClosureIn(found) != "" {
		return agenda.Need{}, err
	}
	return agenda.Need{At: agenda.AtOnce}, nil
}

func (s *Service) countPart(ctx context.Context, tenant domain.Tenant) (more bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, s.options.Timeout)
	defer cancel()
	counter := index.Counter{Store: s.store, Tenant: tenant}
	err = s.store.Update(ctx, tenant, counter.Decide)
	if isTenantClosed(err) {
		return false, nil
	}
	return counter.Left > 0, err
}
