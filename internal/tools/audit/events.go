package audit

import (
	"context"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/archive"
	"github.com/orderd/orderd/internal/storage/index"
	"github.com/orderd/orderd/internal/tools/wellformed"
)

func (p *pass) checkEvents(ctx context.Context) error {
	if err := wellformed.Feed(p.feed); err != nil {
		p.breach(Feed, "%v", err)
	}
	next := p.feed.Trimmed.Seq + 1
	err := inPages(ctx, p, archive.EachEvent, p.keptEvents(), "events", func(page []domain.Event) error {
		for _, e := range page {
			next = p.checkNumber(e.Seq, next)
		}
		return p.checkEventPage(ctx, page)
	})
	if err == nil && next <= p.feed.Last {
		p.missingEvents(next, p.feed.Last)
	}
	return err
}

func (p *pass) keptEvents() int64 { return int64(p.feed.Last - p.feed.Trimmed.Seq) }

// checkNumber returns the number that the following event must have.
func (p *pass) checkNumber(seq, next uint64) uint64 {
	if p.trimmed(seq) || seq > p.feed.Last {
		p.breach(Feed, "event %d is outside the feed, which runs from %d to %d", seq, p.feed.Trimmed.Seq+1, p.feed.Last)
		return next
	}
	if seq > next {
		p.missingEvents(next, seq-1)
	}
	return seq + 1
}

func (p *pass) missingEvents(first, last uint64) {
	if first == last {
		p.breach(Feed, "event %d is missing", first)
	} else {
		p.breach(Feed, "events %d to %d are missing", first, last)
	}
}

func (p *pass) checkEventPage(ctx context.Context, page []domain.Event) error {
	items, err := p.itemsOf(ctx, page)
	if err != nil {
		return err
	}
	levels, err := p.levelsOf(ctx, page, items)
	if err != nil {
		return err
	}
	orders := orderLookup{}
	for _, e := range page {
		if e.OrderVersion > 0 {
			orders.want(e.OrderID)
		}
	}
	if err := p.loadOrders(ctx, orders); err != nil {
		return err
	}
	for i := range page {
		e := &page[i]
		p.events++
		p.report.Events++
		if err := wellformed.Event(e); err != nil {
			p.breach(Records, "event %d: %v", e.Seq, err)
		}
		p.postDeltas(e, items, levels)
		p.expectEntries(e.Seq, index.OfEvent(nil, e))
		if e.OrderVersion > 0 {
			p.checkHistory(e, orders[e.OrderID])
		}
	}
	return nil
}

// postDeltas leaves out what happened to an earlier item or level of the same name.
func (p *pass) postDeltas(e *domain.Event, items itemLookup, levels levelLookup) {
	for _, delta := range e.Stock {
		item := items[delta.SKU]
		if item == nil {
			p.absentItems = true
			continue
		}
		if e.Seq < item.Since {
			continue
		}
		p.postDelta(delta, "")
		level := levels[levelKey(delta)]
		if level != nil && e.Seq >= level.Since {
			p.postDelta(delta, level.Location)
		}
		if !item.Located && delta.Location != "" {
			p.breach(Levels, "SKU %q keeps no levels, but event %d changed it at %q", delta.SKU, e.Seq, delta.Location)
		}
	}
}

// postDelta takes an empty location for the whole item.
func (p *pass) postDelta(delta domain.Delta, location string) {
	p.balances.postImplied(account{kind: onHandByEvents, sku: delta.SKU, name: location}, delta.OnHand)
	p.balances.postImplied(account{kind: reservedByEvents, sku: delta.SKU, name: location}, delta.Reserved)
}

// checkHistory compares an event with its order. Retention removes an order only
// with its last event, so an event that is kept has one.
func (p *pass) checkHistory(e *domain.Event, o *domain.Order) {
	creation := e.OrderVersion == 1
	if creation {
		p.creations++
	}
	switch {
	case o == nil:
		p.breach(History, "event %d is about order %s, which is not stored", e.Seq, e.OrderID)
		return
	case e.Seq < o.Seq || creation != (e.Seq == o.Seq) || creation && e.Type != firstEvent(o):
		p.breach(History, "order %s was created by event %d, but event %d is its %s at version %d",
			o.ID, o.Seq, e.Seq, e.Type, e.OrderVersion)
	case e.OrderVersion > o.Version:
		p.breach(History, "order %s is at version %d, but event %d took it to version %d",
			o.ID, o.Version, e.Seq, e.OrderVersion)
		return
	case !namesCustomer(e, o) || e.ExternalRef != o.ExternalRef:
		p.breach(History, "order %s and its event %d name different customers or references", o.ID, e.Seq)
	case e.OrderVersion == o.Version && !leadsTo(e, o.Status):
		p.breach(History, "order %s is %s, but its last event, %d, is %s", o.ID, o.Status, e.Seq, e.Type)
	}
	if p.oldestKeptVersion(o) <= e.OrderVersion {
		p.balances.postImplied(account{kind: eventsOfVersion, order: o.ID, number: uint64(e.OrderVersion)}, 1)
	}
	p.checkParcelEvent(e, o)
}

// namesCustomer allows for an earlier event of an order that has been edited, and so may have passed to another customer.
// An erasure takes the customer out of the events first, and then out of the order.
func namesCustomer(e *domain.Event, o *domain.Order) bool {
	mayHavePassed := e.OrderVersion < o.Version && o.Placed != domain.Fingerprint{} && !o.Erased
	return e.CustomerID == o.CustomerID || e.CustomerID == domain.ErasedCustomer || mayHavePassed
}

func firstEvent(o *domain.Order) domain.EventType {
	if o.Wait != (domain.Wait{}) {
		return domain.Waiting.Event()
	}
	return domain.Created.Event()
}

func leadsTo(last *domain.Event, status domain.Status) bool {
	switch last.Type {
	case domain.OrderErased:
		return true
	case domain.OrderExtended:
		return status.Unpaid()
	case domain.OrderPartlyFilled, domain.OrderBackorderFilled:
		return status.Open()
	case domain.OrderAmended:
		return status.Open() || last.Edit != nil && last.Edit.OnlyMetadata()
	case domain.OrderPartlyShipped, domain.OrderShipmentVoided:
		return status == domain.Paid
	case domain.OrderReturned, domain.OrderTrackingSet, domain.OrderPaymentSet:
		return !status.Unpaid() && !status.Released()
	default:
		return last.Type == status.Event()
	}
}

// oldestKeptVersion returns the first of the order's versions whose event cannot have been trimmed.
func (p *pass) oldestKeptVersion(o *domain.Order) int64 {
	switch {
	case !p.trimmed(o.Seq):
		return 1
	case !o.Status.Ended():
		return o.Version + 1
	default:
		return o.Version
	}
}
