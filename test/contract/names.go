package contract

import (
	"fmt"

	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/domain"
)

// namesStayApart uses each awkward name as a SKU with a limit, a customer, a reference and a key.
func namesStayApart(s *shop) {
	n := len(awkwardNames)
	s.are(spread{accepted: n}, s.putAll(each(awkwardNames, func(name string) domain.StockRequest {
		return domain.StockRequest{SKU: name, OnHand: new(int64(1)), LimitPerCustomer: new(int64(1))}
	})...))
	s.stock("shared", int64(n))
	s.limit("shared", 1)
	orders := each(awkwardNames, func(name string) domain.OrderRequest {
		return domain.OrderRequest{
			Key: name, CustomerID: name, ExternalRef: name, Lines: []domain.Line{units(1, name), units(1, "shared")}, Metadata: awkwardMetadata(),
		}
	})
	// Within one commit the domain tells names apart, so neighbours go into different ones.
	placed := make([]reply, n)
	for half := range 2 {
		for i, r := range s.placeAll(listOf((n+1-half)/2, func(i int) domain.OrderRequest { return orders[2*i+half] })...) {
			placed[2*i+half] = r
		}
	}
	s.are(spread{accepted: n}, placed)
	s.are(spread{replayed: n}, s.placeAll(orders...))
	for i, name := range awkwardNames {
		equal(s, "the metadata", placed[i].Order.Metadata, awkwardMetadata())
		for _, filter := range []app.OrderFilter{{CustomerID: name}, {ExternalRef: name}} {
			equal(s, fmt.Sprintf("the orders for %+v", filter), s.orders(filter, app.PageRequest{}).Items, []domain.Order{placed[i].Order})
		}
	}
}

func tenantsHaveTheirOwnKeysAndStock(s *shop) {
	order := domain.OrderRequest{Key: "k", ExternalRef: "r", CustomerID: "ann", Lines: []domain.Line{units(1, "A")}}
	s.stock("A", 1)
	id := s.is(accepted, s.place(order)).Order.ID
	for _, tenant := range similarTenants(s.tenant)[1:3] {
		other := &shop{scene: s.as(tenant), services: s.services}
		other.is(domain.UnknownSKU, other.place(order))
		other.is(domain.NotFound, other.step(id, domain.Cancel))
		other.stock("A", 2)
		other.is(accepted, other.place(order))
		other.audit()
	}
	s.expectCounts("A", 1, 1, 0)
}
