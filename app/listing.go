package app

import (
	"context"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/commit"
	"github.com/orderd/orderd/ports"
)

// ordersPerListing keeps each commit short, so that orders wait little behind it.
const ordersPerListing = 250

// decideListing may list through the store itself, because its commit applies only if nothing has changed since its first load.
func (s *Service) decideListing(ctx context.Context, tenant domain.Tenant, load commit.Load) (domain.Change, error) {
	ledger := s.newLedger(0)
	head, err := load(ctx, ledger.Missing())
	if err != nil {
		return domain.Change{}, err
	}
	ledger.Fill(head, s.Now())
	unlisted, err := domain.Unlisted(head)
	if err != nil || unlisted == 0 {
		return domain.Change{}, err
	}
	commands, err := s.nextToList(ctx, tenant, unlisted)
	if err != nil {
		return domain.Change{}, err
	}
	if _, err := s.applyThoseThatFit(ctx, skippingDamage(load, func(string, error) {}), ledger, commands); err != nil {
		return domain.Change{}, err
	}
	return ledger.Change(), nil
}

// nextToList passes over damaged orders.
func (s *Service) nextToList(ctx context.Context, tenant domain.Tenant, unlisted uint64) ([]domain.Command, error) {
	orders, err := s.store.Orders(ctx, tenant, ports.OrderQuery{Before: unlisted + 1}, ordersPerListing)
	damaged, err := domain.DamageIn(err)
	var commands []domain.Command
	for _, o := range orders {
		commands = append(commands, domain.List(o))
	}
	switch {
	case len(orders)+len(damaged.Orders) < ordersPerListing:
		commands = append(commands, domain.ListedAbove(0))
	case len(orders) == 0:
		commands = append(commands, domain.ListedAbove(unlisted-ordersPerListing)) // Each of the damaged ones has a number of its own.
	}
	return commands, err
}
