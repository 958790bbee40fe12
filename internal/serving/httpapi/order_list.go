package httpapi

import (
	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/process/weight"
)

const (
	// largestOrder is how many records of the budget an order can weigh, with all its shipments and returns.
	largestOrder = domain.MaxChangeSize / recordBytes

	// ordersPerRead is how many orders are read before they are weighed.
	ordersPerRead = 50
)

func listOrders(c *call) (reply, error) {
	request, filter := c.query.page(), c.query.orderFilter()
	if c.query.err != nil {
		return reply{}, c.query.err
	}
	if filter.ExternalRef != "" {
		request.Limit = 1 // A reference names one order.
	}
	// Beside the page, there must be room for one more read of the largest orders.
	if err := c.takeRecords(request.Limit + largestOrder*min(request.Limit, ordersPerRead)); err != nil {
		return reply{}, err
	}
	found, bytes, err := c.readOrders(filter, request)
	c.keepRecords(1 + bytes/recordBytes)
	return newPage(found, newOrder), err
}

func (q *query) orderFilter() app.OrderFilter {
	return app.OrderFilter{
		IDPrefix:      q.filter("id_prefix"),
		CustomerID:    q.filter("customer_id"),
		ExternalRef:   q.filter("external_ref"),
		PaymentRef:    q.filter("payment_ref"),
		SKU:           q.filter("sku"),
		Status:        domain.Status(q.filter("status")),
		CreatedFrom:   q.time("created_from"),
		CreatedBefore: q.time("created_before"),
		ExpiresBefore: q.time("expires_before"),
		Location:      q.filter("location"),
		Backordered:   q.oneOf("backordered", "true") == "true",
		OldestFirst:   q.oneOf("order", "newest", "oldest") == "oldest",
	}
}

// readOrders ends a page early if it outgrows its room, since a thousand orders could take a gigabyte.
func (c *call) readOrders(
	filter app.OrderFilter, request app.PageRequest,
) (found app.Page[domain.Order], bytes int, err error) {
	found.NextCursor = request.Cursor
	for len(found.Items) < request.Limit && bytes <= request.Limit*recordBytes {
		wanted := min(request.Limit-len(found.Items), ordersPerRead)
		part, err := c.service.Orders(c.ctx, c.tenant, filter, app.PageRequest{Cursor: found.NextCursor, Limit: wanted})
		if err != nil {
			return part, 0, err
		}
		found.Items = append(found.Items, part.Items...)
		found.NextCursor = part.NextCursor
		for i := range part.Items {
			bytes += weight.OfOrder(&part.Items[i])
		}
		if part.NextCursor == "" || len(part.Items) < wanted {
			break
		}
	}
	return found, bytes, nil
}
