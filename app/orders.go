package app

import (
	"context"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/process/metrics"
)

// PlaceOrder creates an order and holds its stock, or replays the order
// that the same request made before. If that one has expired or been cancelled, it refuses.
func (s *Service) PlaceOrder(
	ctx context.Context, tenant domain.Tenant, request domain.OrderRequest,
) (result domain.Result, err error) {
	defer func() { countOrder(ctx, result.Replayed, err) }()
	placement, err := request.Command(tenant)
	if err != nil {
		return domain.Result{}, err
	}
	if s.options.ReplayCache == nil {
		return s.write(ctx, tenant, placement, ordinary)
	}
	// The cache and the lane share the request's one deadline.
	ctx, cancel := context.WithTimeout(ctx, s.options.Timeout)
	defer cancel()
	if order, ok := s.cachedReplay(ctx, tenant, placement); ok {
		metrics.Replays.Add(ctx, 1)
		return domain.Result{Order: order, Replayed: true}, nil
	}
	return s.write(ctx, tenant, placement, ordinary)
}

// PlaceOrders places up to [domain.MaxBatch] orders. They are decided in order, and each stands alone.
func (s *Service) PlaceOrders(ctx context.Context, tenant domain.Tenant, requests []domain.OrderRequest) ([]Answer, error) {
	answers, err := s.writeAll(ctx, tenant, len(requests), ordinary, func(i int) (domain.Command, error) {
		return requests[i].Command(tenant)
	})
	for i := range answers {
		countOrder(ctx, answers[i].Replayed, answers[i].Err)
	}
	return answers, err
}

// Advance takes one step of an order.
func (s *Service) Advance(ctx context.Context, tenant domain.Tenant, request domain.StepRequest) (domain.Result, error) {
	return s.writeRequest(ctx, tenant, request.Command, urgent)
}

// AmendOrder replaces parts of an open order, or the metadata of any.
func (s *Service) AmendOrder(
	ctx context.Context, tenant domain.Tenant, request domain.AmendmentRequest,
) (domain.Result, error) {
	return s.writeRequest(ctx, tenant, request.Command, urgent)
}

// AddShipment ships some units of a paid order.
func (s *Service) AddShipment(
	ctx context.Context, tenant domain.Tenant, request domain.ShipmentRequest,
) (domain.Result, error) {
	return s.writeRequest(ctx, tenant, request.Command, urgent)
}

// VoidShipment has an order hold the units of a shipment that never left.
func (s *Service) VoidShipment(ctx context.Context, tenant domain.Tenant, request domain.VoidRequest) (domain.Result, error) {
	return s.writeRequest(ctx, tenant, request.Command, urgent)
}

// AddReturn takes shipped units back.
func (s *Service) AddReturn(ctx context.Context, tenant domain.Tenant, request domain.ReturnRequest) (domain.Result, error) {
	return s.writeRequest(ctx, tenant, request.Command, urgent)
}

// Order returns one order.
func (s *Service) Order(ctx context.Context, tenant domain.Tenant, id domain.OrderID) (domain.Order, error) {
	found, err := s.load(ctx, tenant, domain.Keys{Orders: []domain.OrderID{id}})
	switch {
	case err != nil:
		return domain.Order{}, err
	case len(found.Orders) == 0:
		return domain.Order{}, domain.NoSuchOrder()
	}
	return found.Orders[0], nil
}
