package webhook

import (
	"bytes"
	"context"
	"errors"
	"slices"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/feed"
	"github.com/orderd/orderd/ports"
)

// Reads begin small, and grow only while the records prove small: an event can be 100 KiB, and an order ten times that.
const (
	firstRead = 50

	// maxWaitingDeltas bounds the events that a sender keeps in memory while its receiver takes its time.
	maxWaitingDeltas = 5000

	// maxPieces bounds the reads for one message, so that the cursor also moves over a long run of unwanted events.
	maxPieces = 20
)

var errCursorLost = errors.New("the feed no longer has the endpoint's place")

// A composer turns one endpoint's events into messages.
type composer struct {
	store    ports.Reader
	format   Format
	tenant   domain.Tenant
	endpoint *Endpoint

	waiting []domain.Event  // read, and in no message yet
	readTo  domain.Position // the last event that was read
	atEnd   bool            // whether that was the feed's newest

	eventsPerRead, ordersPerRead int
}

func newComposer(store ports.Reader, format Format, tenant domain.Tenant, e *Endpoint, after Place) *composer {
	return &composer{
		store: store, format: format, tenant: tenant, endpoint: e, readTo: after.position(),
		eventsPerRead: firstRead, ordersPerRead: firstRead,
	}
}

func (c *composer) hasCaughtUp() bool { return c.atEnd && len(c.waiting) == 0 }

// next returns the message that follows the previous one. It is empty if there is no new event.
// Unless through is 0, the message is one that was made before, and ends at the event of that number.
func (c *composer) next(ctx context.Context, room int, through uint64) (*message, error) {
	m := &message{format: c.format, batched: c.endpoint.Batch > 0, typeChanges: c.endpoint.TypeChanges, room: room}
	most := max(c.endpoint.Batch, 1)
	for pieces := 0; pieces < maxPieces || through > 0; pieces++ {
		if len(c.waiting) == 0 {
			if err := c.readEvents(ctx); err != nil {
				return nil, err
			}
		}
		full, err := c.addPiece(ctx, m, most-m.events, through)
		if err != nil || full || m.events == most || c.hasCaughtUp() {
			return m, err
		}
	}
	return m, nil
}

func (c *composer) readEvents(ctx context.Context) error {
	events, intact, err := feed.After(ctx, feed.PastDamage(c.store), c.tenant, c.readTo, c.eventsPerRead)
	switch {
	case err != nil:
		return err
	case !intact:
		return errCursorLost
	}
	c.waiting = withinDeltas(events)
	c.atEnd = len(events) < c.eventsPerRead && len(c.waiting) == len(events)
	if !c.atEnd {
		c.eventsPerRead = min(2*len(c.waiting), MaxBatch)
	}
	if len(c.waiting) > 0 {
		c.readTo = c.waiting[len(c.waiting)-1].Position
	}
	return nil
}

// withinDeltas returns as many of the first events as may be kept, and at least one.
func withinDeltas(events []domain.Event) []domain.Event {
	deltas := 0
	for i := range events {
		deltas += len(events[i].Stock)
		if deltas > maxWaitingDeltas && i > 0 {
			return slices.Clone(events[:i])
		}
	}
	return events
}

// addPiece passes waiting events until it has added the given number, or has used up one read of orders.
func (c *composer) addPiece(ctx context.Context, m *message, most int, through uint64) (full bool, err error) {
	piece, ids := c.piece(min(most, c.ordersPerRead))
	orders, err := c.loadOrders(ctx, ids)
	if err != nil {
		return false, err
	}
	var body bytes.Buffer
	largest := 0
	for i := range piece {
		e := &piece[i]
		body.Reset()
		switch {
		case e.Type == feed.Unreadable:
			m.damaged = append(m.damaged, e.Seq)
		case c.endpoint.wants(e.Type):
			if err := c.format.WriteEvent(&body, e, orders[e.OrderID]); err != nil {
				m.damaged = append(m.damaged, e.Seq)
			} else if !m.add(e, body.Bytes()) {
				c.ordersPerRead = max(m.events, 1)
				return true, nil
			}
		}
		largest = max(largest, body.Len())
		m.end = e.Position
		c.waiting = c.waiting[1:]
		if e.Seq == through {
			return true, nil
		}
	}
	if largest > 0 {
		c.ordersPerRead = max(maxBody/largest, 1)
	}
	return false, nil
}

// piece returns the first waiting events, with at most so many wanted ones, and the orders that those are about.
func (c *composer) piece(most int) (events []domain.Event, ids []domain.OrderID) {
	events = c.waiting
	for i := range c.waiting {
		e := &c.waiting[i]
		if !c.endpoint.wants(e.Type) {
			continue
		}
		if most == 0 {
			events = c.waiting[:i]
			break
		}
		most--
		if e.OrderVersion > 0 {
			ids = append(ids, e.OrderID)
		}
	}
	slices.SortFunc(ids, func(a, b domain.OrderID) int { return bytes.Compare(a[:], b[:]) })
	return events, slices.Compact(ids)
}

// loadOrders leaves out an order that is damaged, so that its events are still sent.
func (c *composer) loadOrders(ctx context.Context, ids []domain.OrderID) (map[domain.OrderID]*domain.Order, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	found, err := c.store.Load(ctx, c.tenant, domain.Keys{Orders: ids})
	_, err = domain.DamageIn(err)
	orders := make(map[domain.OrderID]*domain.Order, len(ids))
	for i := range found.Orders {
		orders[found.Orders[i].ID] = &found.Orders[i]
	}
	return orders, err
}
