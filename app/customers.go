package app

import (
	"context"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/agenda"
	"github.com/orderd/orderd/ports"
)

// customerOrdersPerRead is small, because an order can be large.
const customerOrdersPerRead = 50

// EraseCustomer has the customer removed from their orders and events, in the background and across crashes.
// It refuses while one of their orders is under way.
func (s *Service) EraseCustomer(ctx context.Context, tenant domain.Tenant, customerID string) error {
	customerID, err := domain.CleanName("customer_id", customerID)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, s.options.Timeout)
	defer cancel()
	newest, err := s.checkErasable(ctx, tenant, ports.OrderQuery{CustomerID: customerID})
	if err != nil {
		return err
	}
	if _, err := s.write(ctx, tenant, domain.Erase(customerID), ordinary); err != nil {
		return err
	}
	s.agenda.Visit(agenda.Erasures, tenant)
	// An order that was revived between the check and the write is not erased, and the caller must know to ask again.
	_, err = s.checkErasable(ctx, tenant, ports.OrderQuery{CustomerID: customerID, Before: newest + 1})
	return err
}

// checkErasable returns the number of the newest order that it has checked.
func (s *Service) checkErasable(ctx context.Context, tenant domain.Tenant, query ports.OrderQuery) (newest uint64, _ error) {
	for {
		orders, more, err := s.nextOrders(ctx, tenant, &query)
		if err != nil {
			return 0, err
		}
		for i := range orders {
			if err := orders[i].CheckErasable(); err != nil {
				return 0, err
			}
			newest = max(newest, orders[i].Seq)
		}
		if !more {
			return newest, nil
		}
	}
}

// nextOrders reads a page, and moves the query past it.
func (s *Service) nextOrders(
	ctx context.Context, tenant domain.Tenant, query *ports.OrderQuery,
) (orders []domain.Order, more bool, err error) {
	orders, err = read(ctx, s, tenant, func(ctx context.Context) ([]domain.Order, error) {
		return s.store.Orders(ctx, tenant, *query, customerOrdersPerRead)
	})
	if len(orders) > 0 {
		query.Before = orders[len(orders)-1].Seq
	}
	return orders, len(orders) == customerOrdersPerRead, err
}
