package app

import (
	"context"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/commit"
	"github.com/orderd/orderd/ports"
)

// ordersPerListing keeps each commit short, so that orders wait little behind it.
const ordersPerListing = 250

// listPart lists some of the orders that an earlier format stored, and reports whether it found that to do.
// It looks first with a plain read, so that a tenant with nothing to do takes no lock.
func (s *Service) listPart(ctx context.Context, tenant domain.Tenant) (worked bool, err error) {
	worked, err = read(ctx, s, tenant, func(ctx context.Context) (bool, error) {
		found, err := s.store.Load(ctx, tenant, domain.Keys{Documents: []domain.DocumentKey{domain.ListingKey}})
		if err != nil {
			return false, err
		}
		if unlisted, err := domain.Unlisted(found); err != nil || unlisted == 0 {
			return false, err
		}
		return true, s.store.Update(ctx, tenant, func(ctx context.Context, load commit.Load) (domain.Change, error) {
			return s.decideListing(ctx, tenant, load)
		})
	})
	if isTenantClosed(err) {
		return false, nil
	}
	return worked, err
}

// decideListing may list through the store itself, because its commit applies only if nothing has changed since its first load.
func (s *Service) decideListing(ctx context.Context, tenant domain.Tenant, load commit.Load) (domain.Change, error) {
	ledger := s.newLedger(0)
	head, err := load(ctx, ledger.Missing())
	if err != nil {
		return domain.Change{}, err
	}
	ledger.Fill(head, s.now())
	unlisted, err := domain.Unlisted(head)
	if err != nil || unlisted == 0 {
		return domain.Change{}, err
	}
	commands, err := s.nextToList(ctx, tenant, unlisted)
	if err != nil {
		return domain.Change{}, err
	}
	fitted, err := s.fillLedger(ctx, withoutDamage(load), ledger, commands)
	if err != nil {
		return domain.Change{}, err
	}
	for _, command := range commands[:fitted] {
		if _, err := ledger.Apply(command); err != nil {
			return domain.Change{}, err
		}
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

// withoutDamage takes a record that cannot be read for one that does not exist.
func withoutDamage(load commit.Load) commit.Load {
	return func(ctx context.Context, keys domain.Keys) (domain.Records, error) {
		found, err := load(ctx, keys)
		_, err = domain.DamageIn(err)
		found.DropDamagedDocuments()
		return found, err
	}
}
