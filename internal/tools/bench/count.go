package bench

import (
	"context"
	"fmt"
	"iter"
	"strconv"
	"time"

	"github.com/orderd/orderd/client"
)

// Counts say what the store held after a step. Oversold, Duplicates and Lost must be 0.
type Counts struct {
	// Orders is the number of the step's orders that were found.
	Orders int64 `json:"orders"`
	// Retired is the number of shipped orders that the service's retention had removed already.
	Retired int64 `json:"retired"`
	// Oversold is the number of units promised beyond the stock.
	Oversold int64 `json:"oversold"`
	// Duplicates is the number of orders beyond the first of each logical request.
	Duplicates int64 `json:"duplicates"`
	// Lost is the number of other accepted requests with no order. Without it, an empty store would pass.
	Lost int64 `json:"lost"`
}

func (c *Counts) add(more Counts) {
	c.Orders += more.Orders
	c.Retired += more.Retired
	c.Oversold += more.Oversold
	c.Duplicates += more.Duplicates
	c.Lost += more.Lost
}

// An acceptance is a logical request that was answered with an order.
type acceptance struct {
	request int64
	// These two are known only of an order that is taken through its life cycle.
	created time.Time // by the service's clock
	shipped bool      // or may be, since the answer can get lost
}

// An orderCount sums up the stored orders of a sale.
type orderCount struct {
	orders   int64
	requests map[int64]bool
	sold     map[string]int64 // the units of each SKU in live orders
}

func (c *orderCount) add(orders iter.Seq2[client.Order, error]) error {
	for order, err := range orders {
		if err != nil {
			return err
		}
		request, err := strconv.ParseInt(order.Metadata[requestField], 10, 64)
		if err != nil {
			return fmt.Errorf("an order has lost the metadata that it was placed with: %w", err)
		}
		c.orders++
		c.requests[request] = true
		if order.Status.Released() {
			continue
		}
		for _, line := range order.Lines {
			c.sold[line.SKU] += line.Quantity
		}
	}
	return nil
}

// missing returns the accepted requests that have no order, each once however often it was sent.
func (c *orderCount) missing(accepted []acceptance) map[int64]acceptance {
	missing := make(map[int64]acceptance)
	for _, a := range accepted {
		if !c.requests[a.request] {
			missing[a.request] = a
		}
	}
	return missing
}

// countStored reads the sale's orders and items back, and checks them against the requests that each tenant accepted.
func countStored(ctx context.Context, tenants []*client.Client, sale sale, accepted []acceptance) (sum Counts, _ error) {
	byTenant := make([][]acceptance, len(tenants))
	for _, a := range accepted {
		i := a.request % int64(len(tenants))
		byTenant[i] = append(byTenant[i], a)
	}
	for i, tenant := range tenants {
		counts, err := countTenant(ctx, tenant, sale, byTenant[i])
		if err != nil {
			return Counts{}, err
		}
		sum.add(counts)
	}
	return sum, nil
}

func countTenant(ctx context.Context, service *client.Client, sale sale, accepted []acceptance) (Counts, error) {
	found := orderCount{requests: make(map[int64]bool, len(accepted)), sold: make(map[string]int64)}
	for n := range sale.customers {
		if err := found.add(service.Orders(ctx, client.OrderFilter{CustomerID: sale.customer(n)})); err != nil {
			return Counts{}, err
		}
	}
	missing := found.missing(accepted)
	retired, err := countRetired(ctx, service, missing)
	if err != nil {
		return Counts{}, err
	}
	oversold, err := countOversold(ctx, service, sale, found.sold)
	if err != nil {
		return Counts{}, err
	}
	return Counts{
		Orders:     found.orders,
		Retired:    retired,
		Oversold:   oversold,
		Duplicates: found.orders - int64(len(found.requests)),
		Lost:       int64(len(missing)) - retired,
	}, nil
}

// countRetired counts the missing orders that retention explains. It removes only
// orders that have ended, and only after every event that is older than they are.
func countRetired(ctx context.Context, service *client.Client, missing map[int64]acceptance) (orders int64, _ error) {
	if len(missing) == 0 {
		return 0, nil
	}
	oldest, kept, err := oldestEvent(ctx, service)
	if err != nil {
		return 0, err
	}
	for _, a := range missing {
		if a.shipped && (!kept || !oldest.Before(a.created)) {
			orders++
		}
	}
	return orders, nil
}

// oldestEvent returns the time of the oldest event that the service keeps, if it keeps any.
func oldestEvent(ctx context.Context, service *client.Client) (at time.Time, kept bool, _ error) {
	for page, err := range service.Events(ctx, client.Oldest) {
		if err != nil {
			return time.Time{}, false, err
		}
		if len(page.Events) > 0 {
			return page.Events[0].At, true, nil
		}
	}
	return time.Time{}, false, nil
}

// countOversold takes the worse of two figures for each SKU sold: that of its orders, and that of its item.
func countOversold(ctx context.Context, service *client.Client, sale sale, sold map[string]int64) (int64, error) {
	if sale.draws != nil {
		return countUnbacked(ctx, service, sale.draws, sold[sale.skus[0]])
	}
	var units int64
	for sku, ordered := range sold {
		item, err := service.Item(ctx, sku)
		if err != nil {
			return 0, fmt.Errorf("SKU %s: %w", sku, err)
		}
		units += max(0, ordered-sale.units, item.Reserved-item.OnHand)
	}
	return units, nil
}
