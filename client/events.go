package client

import (
	"context"
	"iter"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/process/pause"
)

// The cursors at the ends of the feed.
const (
	Oldest = "oldest" // before the oldest event kept
	Latest = "latest" // after the newest
)

// lastPrefix is the start of no cursor that the service makes.
const lastPrefix = "last:"

// Last returns a cursor for [Client.Events] and [Client.Follow] that is n events before the end of the feed.
func Last(n int) string { return lastPrefix + strconv.Itoa(n) }

// longestWait is how long the API lets a reader wait for an event.
const longestWait = 30 * time.Second

// An Event is one change of an order or of stock.
type Event struct {
	ID           string           `json:"id" example:"000000000000002a9f86d081884c7d65" doc:"Opaque, and never used for another event."`
	Type         domain.EventType `json:"type" words:"EventType" example:"order.created"`
	At           time.Time        `json:"at" example:"2026-03-01T10:00:00.250Z"`
	Reason       string           `json:"reason,omitzero" example:"damaged"`
	Stock        []Delta          `json:"stock" doc:"A SKU is listed once for each location. Its deltas add up to its counts."`
	OrderID      string           `json:"order_id,omitzero" example:"5f0c1d7e9a3b4c2d8e6f7a1b2c3d4e5f"`
	OrderVersion int64            `json:"order_version,omitzero" example:"1"`
	CustomerID   string           `json:"customer_id,omitzero" example:"c1"`
	ExternalRef  string           `json:"external_ref,omitzero" example:"cart-1001"`
	Ref          string           `json:"ref,omitzero" example:"parcel-1" doc:"Of the shipment or the return."`
	Actor        Actor            `json:"actor,omitzero" doc:"The API key that caused the event, if one did."`
	Edit         *Edit            `json:"edit,omitzero" doc:"What changed in the order, if its contents did."`
	Terms        *Terms           `json:"terms,omitzero" doc:"Those of the item's terms that changed, with their new values."`
	AsOf         time.Time        `json:"as_of,omitzero" example:"2026-03-01T09:30:00Z" doc:"When a count was taken, if it says so, or when a voided shipment was made."`

	SKU string            `json:"sku,omitzero" doc:"The item whose stock level has changed."`
	Was domain.StockLevel `json:"was,omitzero" words:"StockLevel" doc:"The level that it had."`
}

// A Delta is how an event changed a SKU's counts at one location.
type Delta struct {
	SKU           string `json:"sku" example:"MUG-01"`
	OnHandDelta   int64  `json:"on_hand_delta" example:"0"`
	ReservedDelta int64  `json:"reserved_delta" example:"2"`
	Location      string `json:"location" example:"default"`
}

// An Actor is the API key that did something.
type Actor struct {
	ID   string `json:"id" example:"9f86d081884c"`
	Name string `json:"name" example:"storefront"`
}

// A Movement is an event that changed a SKU's units on hand.
type Movement struct {
	Event
	OnHand int64 `json:"on_hand" example:"8" doc:"The SKU's on_hand after the event, over all locations."`
}

// An EventPage is a stretch of the feed. Handle its events, and then save its cursor to resume from.
type EventPage struct {
	Events     []Event
	NextCursor string
}

// Events reads the feed in commit order, from a cursor until it has caught up. The empty
// cursor is [Oldest]. Only the first page can be empty, and then tells where such a cursor stands.
// With types, which may be families such as "stock.*", it leaves out all others, and any page can be empty.
func (c *Client) Events(ctx context.Context, cursor string, types ...domain.EventType) iter.Seq2[EventPage, error] {
	return c.feed(ctx, cursor, 0, types)
}

// Follow is like [Client.Events], but waits for more. It ends only with an
// error: the context's, domain.CursorExpired, or an outage that outlasts the attempts.
func (c *Client) Follow(ctx context.Context, cursor string, types ...domain.EventType) iter.Seq2[EventPage, error] {
	wait := longestWait
	if c.http.Timeout > 0 {
		wait = max(time.Second, min(wait, c.http.Timeout/2))
	}
	return c.feed(ctx, cursor, wait, types)
}

func (c *Client) feed(ctx context.Context, start string, wait time.Duration, types []domain.EventType) iter.Seq2[EventPage, error] {
	return func(yield func(EventPage, error) bool) {
		cursor := start
		for {
			found, err := c.readFeed(ctx, cursor, wait, types)
			if err != nil {
				yield(EventPage{}, err)
				return
			}
			moved := found.NextCursor != cursor
			passedOver := moved && len(types) > 0
			worthSaving := len(found.Items) > 0 || moved && cursor == start || passedOver
			if worthSaving && !yield(EventPage{Events: found.Items, NextCursor: found.NextCursor}, nil) {
				return
			}
			if len(found.Items) == 0 && wait == 0 && !passedOver {
				return
			}
			cursor = found.NextCursor
		}
	}
}

func (c *Client) readFeed(ctx context.Context, cursor string, wait time.Duration, types []domain.EventType) (page[Event], error) {
	began := time.Now()
	query := feedQuery(cursor, wait)
	for _, kind := range types {
		query.Add("type", string(kind))
	}
	found, err := readPage[Event](ctx, c, "/v1/events", query)
	switch {
	case err != nil:
		return found, err
	case found.NextCursor == "", found.NextCursor == cursor && len(found.Items) > 0:
		return found, errStuck
	case found.NextCursor == cursor && wait > 0:
		// A service that is shutting down does not wait, and must not be asked in a tight loop.
		return found, pause.For(ctx, c.firstPause-time.Since(began))
	}
	return found, nil
}

func feedQuery(cursor string, wait time.Duration) url.Values {
	query := url.Values{"limit": {largestPage}, "wait": {strconv.Itoa(int(wait.Seconds()))}}
	if n, isLast := strings.CutPrefix(cursor, lastPrefix); isLast {
		query.Set("last", n)
	} else if cursor != "" && cursor != Oldest {
		query.Set("cursor", cursor)
	}
	return query
}

// OrderEvents lists an order's events, oldest first.
func (c *Client) OrderEvents(ctx context.Context, orderID string) iter.Seq2[Event, error] {
	return list[Event](ctx, c, orderPath(orderID)+"/events", nil)
}

// Movements lists the events that changed a SKU's units on hand, newest first.
func (c *Client) Movements(ctx context.Context, sku string) iter.Seq2[Movement, error] {
	return list[Movement](ctx, c, itemPath(sku)+"/movements", nil)
}
