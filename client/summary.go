package client

import (
	"context"
	"time"
)

// A Summary is how a shop stands.
type Summary struct {
	At          time.Time  `json:"at" example:"2026-03-01T10:00:00.250Z" doc:"The service's time."`
	Unpaid      int64      `json:"unpaid" example:"12" doc:"The orders that are created or paying."`
	Paid        int64      `json:"paid" example:"40" doc:"The orders that are paid, and not fully shipped."`
	Counting    bool       `json:"counting" example:"false" doc:"True just after an upgrade, while older orders are still left out."`
	NextToLapse []Order    `json:"next_to_lapse" doc:"The first few unpaid orders, soonest to lapse first."`
	NextToShip  []Order    `json:"next_to_ship" doc:"The first few paid orders, oldest first."`
	Since       time.Time  `json:"since" example:"2026-02-28T10:00:00Z" doc:"Where activity begins: a day ago, or at an upgrade since."`
	Activity    []Activity `json:"activity" doc:"Each quarter of an hour in which something happened, oldest first."`
}

// An Activity is what became of orders in a quarter of an hour.
type Activity struct {
	Start  time.Time `json:"start" example:"2026-03-01T09:45:00Z"`
	Placed int64     `json:"placed" example:"30" doc:"Its events order.created."`
	Paid   int64     `json:"paid" example:"24" doc:"Its events order.paid."`
	Lapsed int64     `json:"lapsed" example:"5" doc:"Its events order.expired."`
}

// Summary counts the open orders, and those of the last day.
func (c *Client) Summary(ctx context.Context) (Summary, error) {
	return call[Summary](ctx, c, get("/v1/summary"))
}
