package app

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/orderd/orderd/adapters/memory"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/ports"
)

func TestUnpaidOrdersAreFoundWithoutReadingALongLine(t *testing.T) {
	store := &ordersCounter{Store: memory.New()}
	s := start(t, &riggedStore{Store: store}, Options{})
	want := []domain.OrderID{mustPlace(t, s, "early").Order.ID}
	expectFound := func() {
		t.Helper()
		page, err := s.Orders(t.Context(), tenant, OrderFilter{Status: domain.Created}, PageRequest{})
		var got []domain.OrderID
		for _, o := range page.Items {
			got = append(got, o.ID)
		}
		if err != nil || !slices.Equal(got, want) {
			t.Fatalf("got %v, %v; want %v", got, err, want)
		}
	}
	mustQueue(t, s, "B", 2*MaxPageSize, 1)
	expectFound()
	if store.listed.Load() > 0 {
		t.Errorf("%d orders were read in turn", store.listed.Load())
	}

	// This hold outlasts a page of waits, and must not be lost behind them.
	for i := range MaxPageSize {
		brief := unitsOf("B", 1, fmt.Sprint("brief", i))
		brief.WaitSeconds = new(int64(3600))
		if _, err := s.PlaceOrder(t.Context(), tenant, brief); err != nil {
			t.Fatal(err)
		}
	}
	long := oneUnit("long")
	long.HoldSeconds = new(int64(7200))
	placed, err := s.PlaceOrder(t.Context(), tenant, long)
	if err != nil {
		t.Fatal(err)
	}
	want = slices.Insert(want, 0, placed.Order.ID)
	expectFound()
}

type ordersCounter struct {
	ports.Store
	listed atomic.Int64
}

func (c *ordersCounter) Orders(ctx context.Context, tenant domain.Tenant, query ports.OrderQuery, limit int) ([]domain.Order, error) {
	orders, err := c.Store.Orders(ctx, tenant, query, limit)
	c.listed.Add(int64(len(orders)))
	return orders, err
}
