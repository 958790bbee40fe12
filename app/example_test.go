package app_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"sync"

	"github.com/orderd/orderd/adapters/memory"
	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/domain"
)

// A program embeds orderd by opening a store and calling the use cases.
func Example() {
	ctx, stop := context.WithCancel(context.Background())
	service, err := app.New(ctx, memory.New(), app.Options{})
	if err != nil {
		log.Fatal(err)
	}
	var chores sync.WaitGroup
	chores.Go(func() { service.Run(ctx) }) // Releases holds as they lapse.
	defer service.Close()
	defer chores.Wait()
	defer stop()

	if _, err := service.SetStock(ctx, "shop", domain.StockRequest{SKU: "MUG-01", OnHand: new(int64(3))}); err != nil {
		log.Print(err)
	}
	for _, key := range []string{"checkout-1", "checkout-1", "checkout-2"} {
		result, err := service.PlaceOrder(ctx, "shop", domain.OrderRequest{
			Key: key, CustomerID: "c1", Lines: []domain.Line{{SKU: "MUG-01", Quantity: 2}},
		})
		if refusal, ok := errors.AsType[*domain.Refusal](err); ok {
			fmt.Printf("%s: %s %+v\n", key, refusal.Code, refusal.Shortages)
		} else if err != nil {
			fmt.Printf("%s: worth sending again: %v\n", key, err)
		} else {
			fmt.Printf("%s: %s, replayed: %t\n", key, result.Order.Status, result.Replayed)
		}
	}
	// Output:
	// checkout-1: created, replayed: false
	// checkout-1: created, replayed: true
	// checkout-2: insufficient_stock [{SKU:MUG-01 Requested:2 Available:1}]
}
