package httpapi

import (
	"net/http"

	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/client"
	"github.com/orderd/orderd/domain"
)

func summaryRoutes() []*route {
	return []*route{{
		method: http.MethodGet, path: "/v1/summary", id: "get-summary", tag: "Orders",
		summary: "Count the open orders, and those of the last day", description: "Its cost does not grow with the shop.",
		response: client.Summary{}, handle: getSummary,
	}}
}

func getSummary(c *call) (reply, error) {
	if err := c.takeRecords(app.SummaryReads * largestOrder); err != nil {
		return reply{}, err
	}
	s, err := c.service.Summary(c.ctx, c.tenant)
	order := func(o domain.Order) client.Order { return newOrder(&o) }
	return reply{body: &client.Summary{
		At: s.At, Unpaid: s.Unpaid, Paid: s.Paid, Counting: s.Counting,
		NextToLapse: convertAll(s.NextToLapse, order), NextToShip: convertAll(s.NextToShip, order),
		Since: s.Since, Activity: convertAll(s.Activity, func(a app.Activity) client.Activity { return client.Activity(a) }),
	}}, err
}
