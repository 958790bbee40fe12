package client

import (
	"context"
	"iter"
	"net/http"
	"time"

	"github.com/orderd/orderd/domain"
)

// An Item is a SKU's counts and terms.
type Item struct {
	SKU              string    `json:"sku" example:"MUG-01"`
	OnHand           int64     `json:"on_hand" example:"10" doc:"The sum over its levels."`
	Reserved         int64     `json:"reserved" example:"2" doc:"The units that created, paying and paid orders hold."`
	Available        int64     `json:"available" example:"8" doc:"The units that a new order can take, allowing for locations, backorders and components."`
	Shortfall        int64     `json:"shortfall" example:"0" doc:"The sum over its levels of max(0, reserved - on_hand)."`
	LimitPerCustomer int64     `json:"limit_per_customer" example:"0" doc:"0 means no limit."`
	BackorderLimit   int64     `json:"backorder_limit" example:"0" doc:"The units that may be sold beyond those on hand."`
	Tracked          bool      `json:"tracked" example:"true" doc:"Whether its own count limits an order."`
	Components       []Units   `json:"components" doc:"What one unit also holds, ships and returns."`
	SaleStartsAt     time.Time `json:"sale_starts_at,omitzero" example:"2026-03-01T09:00:00Z"`
	SaleEndsAt       time.Time `json:"sale_ends_at,omitzero" example:"2036-03-01T09:00:00Z"`
	Levels           []Level   `json:"levels" doc:"One for each location that it has used, in byte order."`

	Name         string              `json:"name,omitzero" example:"Blue mug"`
	Availability domain.Availability `json:"availability" words:"Availability" example:"available"`
	Unpaid       int64               `json:"unpaid" example:"2" doc:"The part of reserved that unpaid orders hold."`
	Backordered  int64               `json:"backordered" example:"0" doc:"The part of reserved that orders have yet to be given."`
	Waiting      int64               `json:"waiting" example:"0" doc:"The units that wait in its line."`
	WaitingLimit int64               `json:"waiting_limit" example:"0" doc:"The most units that may. 0 means no line."`
	LowStockAt   int64               `json:"low_stock_at" example:"0" doc:"The count up to which it is low. 0 means never, and no alerts."`

	// Replayed says that the write had been carried out before, perhaps by an earlier attempt of the same call.
	Replayed bool `json:"-"`

	// Stale says that the store is down, and that this is the last value that the service saw.
	Stale bool `json:"-"`
}

func (i *Item) readHeader(header http.Header) {
	i.Replayed = isReplay(header)
	i.Stale = header.Get("Orderd-Stale") == "true"
}

// A Level is an item's counts at one location.
type Level struct {
	Location  string `json:"location" example:"default"`
	OnHand    int64  `json:"on_hand" example:"10"`
	Reserved  int64  `json:"reserved" example:"2"`
	Available int64  `json:"available" example:"8" doc:"The units on hand that no order has been given, whether the location sells or not."`
}

// Item reads one SKU.
func (c *Client) Item(ctx context.Context, sku string) (Item, error) {
	return call[Item](ctx, c, get(itemPath(sku)))
}

// An ItemFilter chooses items. The zero value lets all through.
type ItemFilter struct {
	SKUs   []string // unless nil, only those of these that exist, as of one moment; at most 100
	Prefix string   // only the SKUs that begin so

	IgnoreCase bool // of the prefix

	Availability domain.Availability
	Location     string // only those that have a level there
}

// Items lists items in byte order of SKU.
func (c *Client) Items(ctx context.Context, filter ItemFilter) iter.Seq2[Item, error] {
	// A query cannot say "none of them": without a SKU it lists the whole catalogue.
	if filter.SKUs != nil && len(filter.SKUs) == 0 {
		return func(func(Item, error) bool) {}
	}
	query := queryOf(map[string]string{
		"prefix": filter.Prefix, "availability": string(filter.Availability), "location": filter.Location,
	})
	query["sku"] = filter.SKUs
	if filter.IgnoreCase {
		query.Set("ignore_case", "true")
	}
	return list[Item](ctx, c, "/v1/stock", query)
}

// Bundles lists the items that have a SKU as a component.
func (c *Client) Bundles(ctx context.Context, sku string) iter.Seq2[Item, error] {
	return list[Item](ctx, c, itemPath(sku)+"/bundles", nil)
}

func itemPath(sku string) string { return "/v1/stock" + segment(sku) }
