package index

import (
	"context"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/record"
	"github.com/orderd/orderd/ports"
)

// A Census counts a tenant's orders. It is part of the [State], so it costs a commit no read and no record of its own.
type Census struct {
	// Begun is false only as stored: in format 2, and in the first state of a restore.
	Begun bool `cbor:"1,keyasint,omitempty"`

	// Uncounted is the number up to which orders are not in Open yet.
	Uncounted uint64     `cbor:"2,keyasint,omitempty"`
	Open      OpenOrders `cbor:"3,keyasint,omitzero"`

	// Current is the newest interval that had activity. Since is when the intervals begin, if that is after the first event.
	Current Activity    `cbor:"4,keyasint,omitzero"`
	Since   record.Time `cbor:"5,keyasint,omitempty"`
}

// OpenOrders are the numbers of orders that something is still to be done about.
type OpenOrders struct {
	Unpaid int64 `cbor:"1,keyasint,omitempty"`
	Paid   int64 `cbor:"2,keyasint,omitempty"`
}

// Note adds an order to the counts of those above a number, or with -1 takes it off.
func (n *OpenOrders) Note(o *domain.Order, above uint64, change int64) {
	switch {
	case o.Seq <= above:
	case o.Status.Unpaid():
		n.Unpaid += change
	case o.Status == domain.Paid:
		n.Paid += change
	}
}

// begin leaves all orders up to a number to a [Counter].
func (c *Census) begin(uncounted uint64) {
	if !c.Begun {
		*c = Census{Begun: true, Uncounted: uncounted}
	}
}

func (c *Census) noteOrders(change *domain.Change) {
	for i := range change.NewOrders {
		c.Open.Note(&change.NewOrders[i], c.Uncounted, 1)
	}
	for i := range change.RevisedOrders {
		c.Open.Note(&change.RevisedOrders[i].Before, c.Uncounted, -1)
		c.Open.Note(&change.RevisedOrders[i].After, c.Uncounted, 1)
	}
	for i := range change.RemovedOrders {
		c.Open.Note(&change.RemovedOrders[i], c.Uncounted, -1)
	}
}

// A Counter adds some of the newest orders that the [Census] lacks to it, in one commit. It passes over damaged ones.
type Counter struct {
	Store  ports.Reader
	Tenant domain.Tenant

	// Left is the census's Uncounted once the latest decision is committed.
	Left uint64
}

// Decide may list through the store itself, because its commit applies only if nothing has changed since its load.
func (c *Counter) Decide(ctx context.Context, load Load) (domain.Change, error) {
	found, err := load(ctx, domain.Keys{Documents: []domain.DocumentKey{StateKey}})
	if err != nil {
		return domain.Change{}, err
	}
	state, err := StateIn(found)
	census := &state.Census
	if c.Left = census.Uncounted; err != nil || c.Left == 0 {
		return domain.Change{}, err
	}
	orders, floor, err := newestOrders(ctx, c.Store, c.Tenant, c.Left)
	for i := range orders {
		census.Open.Note(&orders[i], 0, 1)
	}
	census.Uncounted, c.Left = floor, floor
	return domain.Change{Feed: found.Feed, Documents: []domain.Document{state.Document()}}, err
}
