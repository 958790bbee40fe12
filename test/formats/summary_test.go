package formats_test

import (
	"testing"
	"time"

	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/internal/storage/index"
	"github.com/orderd/orderd/internal/testkit/testbed"
	"github.com/orderd/orderd/ports"
)

// countOpenOrders lets the chores of a new instance run, on a clock before any hold of the fixtures lapses.
func countOpenOrders(t *testing.T, store ports.Store) {
	service := newService(t, store, new(time.Unix(1, 0)))
	defer service.Close()
	defer inBackground(t, service.Run)()
	var summary app.Summary
	testbed.Until(t, "the orders are counted", func() bool {
		var err error
		summary, err = service.Summary(t.Context(), shop)
		return err == nil && !summary.Counting
	})
	var want index.OpenOrders
	page, err := service.Orders(t.Context(), shop, app.OrderFilter{}, app.PageRequest{})
	must(t, err)
	for i := range page.Items {
		want.Note(&page.Items[i], 0, 1)
	}
	if got := (index.OpenOrders{Unpaid: summary.Unpaid, Paid: summary.Paid}); got != want || got.Paid == 0 {
		t.Errorf("the open orders are counted as %+v, want %+v", got, want)
	}
}
