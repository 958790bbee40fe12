package dump_test

import (
	"context"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/orderd/orderd/adapters/memory"
	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/testkit/archivetest"
	"github.com/orderd/orderd/internal/testkit/testbed"
)

func TestAnEarlierCountLeavesOutAShipmentThatWasVoidedBeforeTheDump(t *testing.T) {
	source, target := memory.New(), memory.New()
	shop := &archivetest.Shop{T: t, Store: source, Tenant: "shop"}
	shop.Age = time.Since(archivetest.Epoch).Truncate(time.Second) - time.Hour
	shop.Stock("mug", 10, 0)
	counted := archivetest.Epoch.Add(shop.Age)
	id := shop.Place(archivetest.Buy("r", "c1", "mug", 4))
	shop.Advance(id, domain.Pay, domain.Ship)
	shop.Do(domain.VoidRequest{OrderID: id, ExpectedVersion: 3}.Command())
	must(t, restore(t, target, dumped(t, source)))
	shop.Store = target
	item := shop.Do(domain.StockRequest{SKU: "mug", OnHand: new(int64(9)), AsOf: &counted}.Command()).Stock.Item
	if item.OnHand != 9 {
		t.Errorf("9 counted and none shipped since leave %d", item.OnHand)
	}
}

func TestARestoredErasureIsFinished(t *testing.T) {
	source, target := memory.New(), memory.New()
	archivetest.FillCarts(t, source)
	must(t, restore(t, target, dumped(t, source)))
	if !strings.Contains(dumped(t, target), "guest") {
		t.Fatal("there is nobody to erase")
	}
	service, err := app.New(t.Context(), target, app.Options{})
	must(t, err)
	defer service.Close()
	ctx, stop := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() { service.Run(ctx) })
	defer running.Wait()
	defer stop()
	testbed.Until(t, "the guest is gone", func() bool { return !strings.Contains(dumped(t, target), "guest") })
}
