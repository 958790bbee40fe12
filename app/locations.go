package app

import (
	"context"

	"github.com/orderd/orderd/domain"
)

// SetLocation creates or changes a location.
func (s *Service) SetLocation(
	ctx context.Context, tenant domain.Tenant, request domain.LocationRequest,
) (domain.Result, error) {
	return s.writeRequest(ctx, tenant, request.Command, ordinary)
}

// RemoveLocation removes a location at which no item has a level.
func (s *Service) RemoveLocation(
	ctx context.Context, tenant domain.Tenant, request domain.LocationRemovalRequest,
) (domain.Result, error) {
	return s.writeRequest(ctx, tenant, request.Command, ordinary)
}

// Locations lists all the tenant's locations, in the order in which orders go to them.
func (s *Service) Locations(ctx context.Context, tenant domain.Tenant) ([]domain.Location, error) {
	return read(ctx, s, tenant, func(ctx context.Context) ([]domain.Location, error) {
		return domain.Locations(s.loader(ctx, tenant))
	})
}
