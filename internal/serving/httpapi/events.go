package httpapi

import (
	"context"
	"net/http"
	"time"

	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/client"
	"github.com/orderd/orderd/domain"
)

// A feedPage describes the page of the feed, which unlike a list's always has a cursor.
type feedPage struct {
	Items      []client.Event `json:"items"`
	NextCursor string         `json:"next_cursor" example:"QaLqY0c2pX7d" doc:"Opaque. Save it once the items are handled, and send it as cursor."`
}

func eventRoutes() []*route {
	return []*route{{
		method: http.MethodGet, path: "/v1/events", id: "list-events", tag: "Events",
		summary:     "Follow every change, in commit order",
		description: "Always returns a next_cursor to resume from. With no cursor it starts at the oldest event kept. The cursor latest gives no items, and a cursor at the end.",
		query:       []string{"cursor", "last", "limit", "wait", "type"}, repeated: "type", response: feedPage{},
		codes: []domain.Code{domain.CursorExpired}, handle: listEvents,
	}, {
		method: http.MethodGet, path: "/v1/orders/{id}/events", id: "list-order-events", tag: "Events",
		summary: "List an order's events, oldest first", query: []string{"cursor", "limit"}, response: page[client.Event]{},
		codes: []domain.Code{domain.NotFound}, handle: listOrderEvents,
	}, {
		method: http.MethodGet, path: "/v1/stock/{sku}/movements", id: "list-movements", tag: "Events",
		summary: "List the events that changed an item's on_hand anywhere, newest first",
		query:   []string{"cursor", "limit"}, response: page[client.Movement]{},
		codes: []domain.Code{domain.NotFound}, handle: listMovements,
	}}
}

func listOrderEvents(c *call) (reply, error) {
	id, err := c.orderID()
	if err != nil {
		return reply{}, err
	}
	return readPage(c, func(request app.PageRequest) (app.Page[domain.Event], error) {
		return c.service.OrderEvents(c.ctx, c.tenant, id, request)
	}, newEvent)
}

func listMovements(c *call) (reply, error) {
	return readPage(c, func(request app.PageRequest) (app.Page[app.Movement], error) {
		return c.service.Movements(c.ctx, c.tenant, c.request.PathValue("sku"), request)
	}, newMovement)
}

// maxLast is how far before the end of the feed a reader may ask to start.
const maxLast = 1_000_000

func listEvents(c *call) (reply, error) {
	request := c.query.page()
	last := c.query.number("last", 1, maxLast)
	wait := c.query.number("wait", 0, int(app.MaxWait.Seconds()))
	if c.query.err != nil {
		return reply{}, c.query.err
	}
	if last > 0 {
		if request.Cursor != "" {
			return reply{}, domain.Invalid("last and cursor both say where to start: send last first, and then only the cursor")
		}
		var err error
		if request.Cursor, err = c.service.CursorBeforeLast(c.ctx, c.tenant, uint64(last)); err != nil {
			return reply{}, err
		}
	}
	waiting, stopWaiting := context.WithTimeout(c.ctx, time.Duration(wait)*time.Second)
	defer stopWaiting()
	defer context.AfterFunc(c.Serving, stopWaiting)()
	for {
		found := app.Page[domain.Event]{NextCursor: request.Cursor}
		if wait == 0 || !c.service.IsAwaited(c.tenant, request.Cursor) {
			var err error
			found, err = c.readEvents(request)
			if err != nil || len(found.Items) > 0 || request.Cursor == app.LatestCursor {
				return newPage(found, newEvent), err
			}
		}
		if arrived, err := c.awaitEvent(waiting, found.NextCursor); !arrived {
			return newPage(found, newEvent), err
		}
		if c.query.Has("type") {
			request.Cursor = found.NextCursor // It is past the events of other types.
		}
	}
}

// readEvents keeps no room for an empty page, or a few readers that wait would shut out every list.
func (c *call) readEvents(request app.PageRequest) (found app.Page[domain.Event], err error) {
	patterns, room := c.query.Values["type"], request.Limit
	if patterns != nil {
		room += app.DefaultPageSize
	}
	if err := c.takeRecords(room); err != nil {
		return found, err
	}
	if patterns == nil {
		found, err = c.service.Events(c.ctx, c.tenant, request, 0)
	} else {
		found, err = c.service.EventsOfTypes(c.ctx, c.tenant, patterns, request)
	}
	c.keepRecords(len(found.Items))
	return found, err
}
