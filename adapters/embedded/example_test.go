package embedded_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"

	"github.com/orderd/orderd/adapters/embedded"
	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/domain"
)

// A key is remembered across a restart, so the second run replays the first one's order.
func ExampleOpen() {
	dir, err := os.MkdirTemp("", "orderd-example")
	if err != nil {
		log.Fatal(err)
	}
	if err := errors.Join(sellMugs(dir), sellMugs(dir), os.RemoveAll(dir)); err != nil {
		log.Fatal(err)
	}

	// Output:
	// created, replayed: false
	// created, replayed: true
}

func sellMugs(dir string) error {
	ctx := context.Background()
	store, err := embedded.Open(ctx, dir)
	if err != nil {
		return err
	}
	defer store.Close()
	service, err := app.New(ctx, store, app.Options{})
	if err != nil {
		return err
	}
	defer service.Close()

	if _, err := service.SetStock(ctx, "shop", domain.StockRequest{SKU: "MUG-01", OnHand: new(int64(5))}); err != nil {
		return err
	}
	result, err := service.PlaceOrder(ctx, "shop", domain.OrderRequest{
		Key: "checkout-1", CustomerID: "c1", Lines: []domain.Line{{SKU: "MUG-01", Quantity: 2}},
	})
	if err != nil {
		return err
	}
	fmt.Printf("%s, replayed: %t\n", result.Order.Status, result.Replayed)
	return nil
}
