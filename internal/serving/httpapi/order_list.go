package httpapi

import (
	"cmp"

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
	request, pageErr := c.page()
	filter, filterErr := c.orderFilter()
	if err := cmp.Or(pageErr, filterErr); err != nil {
		return reply{}, err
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

func (c *call) orderFilter() (app.OrderFilter, error) {
	idPrefix, idErr := c.filter("id_prefix")
	customerID, customerErr := c.filter("customer_id")
	ref, refErr := c.filter("external_ref")
	paymentRef, paymentErr := c.filter("payment_ref")
	sku, skuErr := c.filter("sku")
	status, statusErr := c.filter("status")
	from, fromErr := c.timeFilter("created_from")
	before, beforeErr := c.timeFilter("created_before")
	expiresBefore, expiresErr := c.timeFilter("expires_before")
	location, locationErr := c.filter("location")
	backordered, backorderedErr := c.oneOf("backordered", "true")
	order, orderErr := c.oneOf("order", "newest", "oldest")
	return app.OrderFilter{
			CustomerID: customerID, ExternalRef: ref, PaymentRef: paymentRef, SKU: sku, Status: domain.Status(status),
			IDPrefix: idPrefix, CreatedFrom: from, CreatedBefore: before, ExpiresBefore: expiresBefore,
			Location: location, Backordered: backordered != "", OldestFirst: order == "oldest",
		}, cmp.Or(idErr, customerErr, refErr, paymentErr, skuErr, statusErr, fromErr, beforeErr, expiresErr,
			locationErr, backorderedErr, orderErr)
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
