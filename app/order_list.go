package app

import (
	"context"
	"slices"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/ports"
)

// An OrderFilter narrows a list of orders. An empty field lets all through.
type OrderFilter struct {
	CustomerID  string
	ExternalRef string
	Status      domain.Status
}

// Orders lists orders, newest first. No index is kept by status, so a page that
// is filtered by it looks at up to [MaxPageSize] orders and may be short, or
// empty, without being the last.
func (s *Service) Orders(ctx context.Context, tenant domain.Tenant, filter OrderFilter, page PageRequest) (Page[domain.Order], error) {
	var none Page[domain.Order]
	limit, err := page.limit()
	if err != nil {
		return none, err
	}
	if filter, err = filter.clean(); err != nil {
		return none, err
	}
	before, err := orderCursors.open(tenant, page.Cursor)
	if err != nil {
		return none, err
	}
	span := limit
	if filter.Status != "" {
		span = MaxPageSize
	}
	candidates, err := s.candidates(ctx, tenant, filter, before, span+1)
	if err != nil {
		return none, err
	}

	var result Page[domain.Order]
	for i := range candidates {
		if i == span || len(result.Items) == limit {
			result.NextCursor = orderCursors.seal(tenant, candidates[i-1].Seq)
			break
		}
		if filter.admits(&candidates[i]) {
			result.Items = append(result.Items, candidates[i])
		}
	}
	return result, nil
}

func (s *Service) candidates(ctx context.Context, tenant domain.Tenant, filter OrderFilter, before uint64, limit int) ([]domain.Order, error) {
	if filter.ExternalRef == "" {
		return read(ctx, s, tenant, func(ctx context.Context) ([]domain.Order, error) {
			return s.store.Orders(ctx, tenant, ports.OrderQuery{CustomerID: filter.CustomerID, Before: before}, limit)
		})
	}
	found, err := s.load(ctx, tenant, domain.Keys{Orders: []domain.OrderID{domain.OrderIDForRef(tenant, filter.ExternalRef)}})
	return slices.DeleteFunc(found.Orders, func(o domain.Order) bool { return before != 0 && o.Seq >= before }), err
}

func (f OrderFilter) clean() (_ OrderFilter, err error) {
	if f.CustomerID != "" {
		if f.CustomerID, err = domain.CleanName("customer_id", f.CustomerID); err != nil {
			return f, err
		}
	}
	if f.ExternalRef != "" {
		if f.ExternalRef, err = domain.CleanName("external_ref", f.ExternalRef); err != nil {
			return f, err
		}
	}
	if f.Status != "" && !slices.Contains(domain.Statuses(), f.Status) {
		return f, domain.Invalid("status must be one of %v", domain.Statuses())
	}
	return f, nil
}

func (f OrderFilter) admits(o *domain.Order) bool {
	return (f.CustomerID == "" || o.CustomerID == f.CustomerID) && (f.Status == "" || o.Status == f.Status)
}
