package app

import (
	"context"

	"github.com/orderd/orderd/domain"
)

// HoldCart makes the order of a reference match a cart. It places, amends or revives that order.
func (s *Service) HoldCart(ctx context.Context, tenant domain.Tenant, request domain.HoldRequest) (domain.Result, error) {
	command, err := request.Command(tenant)
	if err != nil {
		return domain.Result{}, err
	}
	result, err := s.write(ctx, tenant, command, ordinary)
	if result.Placed || err != nil {
		countOrder(ctx, false, err)
	}
	return result, err
}

// ReleaseCart lets the hold of a reference lapse now, if there is one.
func (s *Service) ReleaseCart(ctx context.Context, tenant domain.Tenant, request domain.ReleaseRequest) (domain.Result, error) {
	return s.writeRequest(ctx, tenant, func() (domain.Command, error) { return request.Command(tenant) }, urgent)
}
