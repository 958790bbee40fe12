package app

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/orderd/orderd/domain"
)

// SetStock creates an item, recounts it or changes its terms.
func (s *Service) SetStock(ctx context.Context, tenant domain.Tenant, request domain.StockRequest) (domain.Result, error) {
	prepare := s.stockPreparer(ctx, tenant)
	return s.writeRequest(ctx, tenant, func() (domain.Command, error) { return prepare(&request) }, ordinary)
}

// SetStocks sets up to [domain.MaxBatch] items. They are decided in order, and each stands alone.
func (s *Service) SetStocks(ctx context.Context, tenant domain.Tenant, requests []domain.StockRequest) ([]Answer, error) {
	prepare := s.stockPreparer(ctx, tenant)
	return s.writeAll(ctx, tenant, len(requests), ordinary, func(i int) (domain.Command, error) {
		return prepare(&requests[i])
	})
}

// stockPreparer turns requests into commands. It holds back a count that was taken before movements that are not indexed yet.
func (s *Service) stockPreparer(ctx context.Context, tenant domain.Tenant) func(*domain.StockRequest) (domain.Command, error) {
	knownSince := sync.OnceValues(func() (time.Time, error) { return s.movementsKnownSince(ctx, tenant) })
	return func(request *domain.StockRequest) (domain.Command, error) {
		command, err := request.Command()
		if err != nil || request.AsOf == nil {
			return command, err
		}
		since, err := knownSince()
		if err == nil && request.AsOf.Before(since) {
			err = unavailable(errStillIndexing)
		}
		return command, err
	}
}

// AdjustStock adds to an item's units on hand, or takes from them.
func (s *Service) AdjustStock(
	ctx context.Context, tenant domain.Tenant, request domain.AdjustmentRequest,
) (domain.Result, error) {
	return s.writeRequest(ctx, tenant, request.Command, ordinary)
}

// TransferStock moves units that no order holds from one location to another.
func (s *Service) TransferStock(
	ctx context.Context, tenant domain.Tenant, request domain.TransferRequest,
) (domain.Result, error) {
	return s.writeRequest(ctx, tenant, request.Command, ordinary)
}

// RemoveStock removes an item that no order holds, or one such level of it.
func (s *Service) RemoveStock(ctx context.Context, tenant domain.Tenant, request domain.RemovalRequest) (domain.Result, error) {
	return s.writeRequest(ctx, tenant, request.Command, ordinary)
}

var errStillIndexing = errors.New("the movements since as_of are still being indexed")

// movementsKnownSince returns a time after which every movement has its checkpoint. Filling only makes it earlier.
func (s *Service) movementsKnownSince(ctx context.Context, tenant domain.Tenant) (time.Time, error) {
	found, indexes, err := s.loadWithIndexes(ctx, tenant, domain.Keys{})
	if err != nil || indexes.Unindexed <= found.Feed.Trimmed.Seq {
		return time.Time{}, err
	}
	newest, err := s.eventsNumbered(ctx, tenant, []uint64{indexes.Unindexed})
	if err != nil || len(newest) == 0 {
		return time.Time{}, err
	}
	return newest[0].At, nil
}
