package bench

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strconv"

	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/domain"
)

// Counts say what the store held after a step. All but Orders must be 0.
type Counts struct {
	// Orders is the number of the step's orders.
	Orders int64 `json:"orders"`
	// Oversold is the number of units promised beyond the stock.
	Oversold int64 `json:"oversold"`
	// Duplicates is the number of orders beyond the first of each logical request.
	Duplicates int64 `json:"duplicates"`
	// Lost is the number of accepted requests with no order. Without it, an empty store would pass.
	Lost int64 `json:"lost"`
}

type storedOrder struct {
	Status domain.Status
	Lines  []struct {
		SKU      string
		Quantity int64
	}
	Metadata struct {
		Request int64 `json:",string"`
	}
}

// A census sums up the stored orders of a sale.
type census struct {
	orders   int64
	requests map[int64]bool
	sold     map[string]int64 // the units of each SKU in live orders
}

func (c *census) add(order storedOrder) {
	c.orders++
	c.requests[order.Metadata.Request] = true
	if order.Status.Released() {
		return
	}
	for _, line := range order.Lines {
		c.sold[line.SKU] += line.Quantity
	}
}

// count reads the sale's orders and items back, and checks them against the requests that were accepted.
func (c *clerk) count(ctx context.Context, sale sale, accepted []int64) (Counts, error) {
	found := census{requests: make(map[int64]bool, len(accepted)), sold: make(map[string]int64)}
	for n := range int64(customers) {
		if err := c.eachOrder(ctx, sale.customer(n), found.add); err != nil {
			return Counts{}, err
		}
	}
	counts := Counts{Orders: found.orders, Duplicates: found.orders - int64(len(found.requests))}
	for _, n := range accepted {
		if !found.requests[n] {
			counts.Lost++
			found.requests[n] = true // A request that was sent many times is lost once.
		}
	}
	var err error
	counts.Oversold, err = c.oversold(ctx, sale, found.sold)
	return counts, err
}

// oversold takes the worse of two witnesses for each SKU sold: its orders, and its own record.
func (c *clerk) oversold(ctx context.Context, sale sale, sold map[string]int64) (units int64, _ error) {
	for sku, ordered := range sold {
		item, err := call[struct {
			OnHand   int64 `json:"on_hand"`
			Reserved int64
		}](ctx, c.conn, request{method: http.MethodGet, path: "/v1/stock/" + url.PathEscape(sku)})
		if err != nil {
			return 0, err
		}
		units += max(0, ordered-sale.units, item.Reserved-item.OnHand)
	}
	return units, nil
}

func (c *clerk) eachOrder(ctx context.Context, customer string, visit func(storedOrder)) error {
	query := url.Values{"customer_id": {customer}, "limit": {strconv.Itoa(app.MaxPageSize)}}
	for seen := make(map[string]bool); ; {
		page, err := call[struct {
			Items []storedOrder
			Next  string `json:"next_cursor"`
		}](ctx, c.conn, request{method: http.MethodGet, path: "/v1/orders?" + query.Encode()})
		if err != nil {
			return err
		}
		for _, order := range page.Items {
			visit(order)
		}
		if page.Next == "" {
			return nil
		}
		if seen[page.Next] {
			return fmt.Errorf("the list of %s's orders goes round in a circle", customer)
		}
		seen[page.Next] = true
		query.Set("cursor", page.Next)
	}
}
