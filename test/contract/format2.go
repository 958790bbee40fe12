package contract

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/orderd/orderd/domain"
)

var format2Checks = []check{
	{"EveryNewFieldComesBack", everyNewFieldComesBack},
	{"LinesAndNewFieldsAreRevised", linesAndNewFieldsAreRevised},
	{"EventsAreFoundByNumber", eventsAreFoundByNumber},
	{"PartOfACommitsEventsIsRemoved", partOfACommitsEventsIsRemoved},
}

// format2Change is a [richChange] that also sets every field, and has every type of event, that format 2 adds.
func format2Change() domain.Change {
	const place, text = `north '"\😀`, " a\x00'\\\n<&>\u2028 "
	c := richChange(0)
	c.Documents = awkwardDocuments(0)

	full := &c.Items[1]
	full.BackorderLimit, full.UsedBy, full.Moved = domain.MaxUnits-5, 1<<32, -math.MaxInt64
	full.SaleStartsAt, full.CountedAt = time.UnixMilli(1).UTC(), epoch
	full.SaleEndsAt = time.Date(9999, time.December, 31, 23, 59, 59, 999_000_000, time.UTC)
	c.Items = append(c.Items, domain.Item{SKU: "fee", Untracked: true}, domain.Item{SKU: "set", HasComponents: true}, domain.Item{SKU: "far", Located: true})

	o := &c.NewOrders[4]
	lines := []domain.LocatedUnits{{SKU: "empty", Quantity: 2, Location: place}, {SKU: "empty", Quantity: 1, Location: domain.DefaultLocation}}
	o.Locations, o.Placed = []string{place, domain.DefaultLocation}, domain.Fingerprint{0: 0xff, 31: 1}
	o.Bundles = []domain.Bundle{{SKU: "empty", Components: []domain.Units{some(domain.MaxQuantity, "part"), some(1, "Part")}}}
	o.Held = []domain.Allocation{{SKU: "part", Location: place, Quantity: domain.MaxUnits, Backordered: 1 << 32}, held(4, "full", domain.DefaultLocation)}
	o.Counted = []domain.CountedUnits{{SKU: "part", Quantity: domain.MaxUnits, LimitSince: trimmedAt + 9}}
	o.Shipments = []domain.Shipment{
		{Ref: "parcel 😀", At: epoch, Tracking: text, Location: place, Lines: lines, Components: []domain.LocatedUnits{{SKU: "part", Quantity: 1 << 32, Location: place}}},
		{At: farFuture, Lines: lines[:1]},
	}
	o.Returns = []domain.Return{
		{Ref: "rma 😀", At: epoch, Reason: text, Location: place, Lines: lines[:1], Restock: true},
		{Ref: "RMA 😀", At: farFuture, Lines: []domain.LocatedUnits{{SKU: "empty", Quantity: 1}}},
	}

	moved := []domain.Delta{
		{SKU: "full", Counts: domain.Counts{OnHand: -1}, Location: place, Lacking: domain.MaxUnits},
		{SKU: "full", Counts: domain.Counts{OnHand: 1}},
	}
	for _, kind := range []domain.EventType{
		domain.OrderAmended, domain.OrderPartlyShipped, domain.OrderReturned, domain.OrderTrackingSet, domain.StockTransferred, domain.LevelRemoved,
	} {
		c.Feed.Last++
		e := domain.Event{Position: domain.Position{Seq: c.Feed.Last, Stamp: 7}, Type: kind, At: epoch, Stock: moved}
		e.Actor = domain.Actor{ID: "9f86d081884c", Name: "till 😀"}
		if strings.HasPrefix(string(kind), "order.") {
			e.OrderID, e.OrderVersion, e.CustomerID, e.Ref = o.ID, 2, o.CustomerID, "parcel 😀"
		}
		c.Events = append(c.Events, e)
	}
	addCartFields(&c, o, place, text)
	addClaimFields(&c, o, text)
	return c
}

// addCartFields sets the fields of charges, edits and voids. A term that was cleared must not come back as one that stayed.
func addCartFields(c *domain.Change, o *domain.Order, place, text string) {
	c.Items[1].CountedAfter, c.Items[1].CountedLive, c.Items[1].Overdrawn = trimmedAt+9, true, math.MaxInt64
	c.Items[1].Covered = "0-2 5-6"
	o.Charges = []domain.Charge{{Name: place, Amount: domain.MaxMoney}, {Name: "coupon", Amount: -domain.MaxMoney}}
	o.Billed, o.Erased = domain.Fingerprint{0: 1, 31: 0xff}, true
	voided := &o.Shipments[1]
	voided.Seq, voided.VoidedAt = trimmedAt+9, farFuture
	voided.Takings = []domain.Taking{{SKU: "empty", Location: place, Untracked: true, Lacking: 2, Backordered: 1, Overdrawn: 1 << 32}}

	edited, set := &c.Events[len(c.Events)-6], &c.Events[len(c.Events)-1]
	edited.Edit = &domain.Edit{From: domain.Contents{
		CustomerID: place, Lines: []domain.Line{{SKU: "empty", Quantity: 1, UnitPrice: 2}}, Charges: o.Charges, Currency: "EUR",
		Locations: o.Locations, Metadata: map[string]string{text: text}, HoldSeconds: 1, RiskLevel: 3,
	}}
	set.AsOf = epoch
	set.Terms = &domain.Terms{
		LimitPerCustomer: new(int64(0)), Tracked: new(false), Components: &[]domain.Units{},
		SaleStartsAt: new(time.Time{}), SaleEndsAt: new(farFuture),
	}
}

// addClaimFields sets the fields of lines, backorders and alerts.
func addClaimFields(c *domain.Change, o *domain.Order, text string) {
	item := &c.Items[1]
	item.Parts = domain.Parts{Unpaid: 1 << 33, Backordered: 1 << 34, UnpaidBackordered: 1 << 32}
	item.Name, item.LowStockAt, item.StockLevel = text, domain.MaxUnits, domain.LevelLow
	item.WaitingLimit, item.Waiting, item.AwaitedBy = domain.MaxUnits, 1<<32, domain.MaxLinesOnSKU
	o.BackorderDates = []domain.BackorderDate{{SKU: "part", Seq: trimmedAt + 9}}
	o.Wait = domain.Wait{Token: domain.Token{0: 0xff, 15: 1}, Draw: trimmedAt + 1, Admitted: true}
	o.Receipts = []domain.StepReceipt{{Key: awkwardKeys[3], Fingerprint: domain.ShortFingerprint{0xff, 7: 1}, ExpiresAt: farFuture}}
	c.Feed.Last++
	c.Events = append(c.Events, domain.Event{
		Position: domain.Position{Seq: c.Feed.Last, Stamp: 7}, Type: domain.LevelLow.Event(), At: epoch, SKU: "full", Was: domain.LevelSoldOut,
	})
}

func everyNewFieldComesBack(s *scene) {
	s.commit(format2Change())
	for _, store := range s.stores {
		s.through(store).expect(format2Change())
		s.through(store).expectEventsByNumber(format2Change().Events)
	}
}

// linesAndNewFieldsAreRevised takes the fields from zero to their values and back, which a store that skips zeros would miss.
func linesAndNewFieldsAreRevised(s *scene) {
	plain, full := richChange(0).NewOrders[4], format2Change().NewOrders[4]
	full.Lines = []domain.Line{{SKU: "empty", Quantity: 7, UnitPrice: 3}}
	longer := plain
	longer.Lines = append(slices.Clone(plain.Lines), units(1, "more"))

	want := domain.Change{Feed: richChange(0).Feed, NewOrders: []domain.Order{plain}}
	s.commit(want)
	for turn, next := range []domain.Order{full, longer, plain} {
		before := want.NewOrders[0]
		next.Version = before.Version + 1
		want.NewOrders, want.Items = []domain.Order{next}, format2Change().Items
		if turn == 1 {
			want.Items = each(want.Items, func(item domain.Item) domain.Item { return domain.Item{SKU: item.SKU} })
		}
		s.commit(domain.Change{Feed: want.Feed, Items: want.Items, RevisedOrders: []domain.Revision{{Before: before, After: next}}})
		s.view().expect(want)
	}
}

func seqOf(e domain.Event) uint64 { return e.Seq }

func oldestFirst(a, b domain.Event) int { return cmp.Compare(a.Seq, b.Seq) }

func (v view) expectEventsByNumber(want []domain.Event, absent ...uint64) {
	v.Helper()
	numbers := append(each(want, seqOf), absent...)
	slices.Reverse(numbers)
	equalSet(v, "the events that were loaded by number", v.load(domain.Keys{Events: numbers}).Events, want, oldestFirst)
}

// commitEvents stores events from 1 on, in commits of the given sizes.
func (s *scene) commitEvents(sizes ...int) (events []domain.Event) {
	s.Helper()
	for commit, size := range sizes {
		more := listOf(size, func(i int) domain.Event {
			e := plainEvent(len(events) + i + 1)
			e.Stamp, e.Reason = uint64(commit), fmt.Sprint(e.Seq)
			return e
		})
		events = append(events, more...)
		s.commit(domain.Change{Feed: domain.Feed{Last: uint64(len(events))}, Events: more})
	}
	return events
}

func eventsAreFoundByNumber(s *scene) {
	s.view().expectEventsByNumber(nil, 1)
	events := s.commitEvents(1, 300, 2, 1)
	s.view().expectEventsByNumber(events, 305, 1<<32+1, math.MaxInt64)
	s.view().expectEventsByNumber(only(events, func(e domain.Event) bool { return e.Seq%37 == 0 }))
	for _, i := range []int{0, 1, 255, 256, 300, 301, 303} {
		s.view().expectEventsByNumber(events[i : i+1])
	}
}

// partOfACommitsEventsIsRemoved is for a store that keeps the events of a commit together.
func partOfACommitsEventsIsRemoved(s *scene) {
	events := s.commitEvents(5, 300, 3)
	numbers, from := each(events, seqOf), 0
	for _, to := range []int{1, 3, 5, 6, 200, 306, 308} {
		feed := domain.Feed{Trimmed: events[to-1].Position, Last: uint64(len(events))}
		s.commit(domain.Change{Feed: feed, RemovedEvents: numbers[from:to]})
		s.view().expect(domain.Change{Feed: feed, Events: events[to:]})
		s.view().expectEventsByNumber(events[to:], numbers[:to]...)
		equalList(s, "2 events after one that is removed", s.view().events(uint64(to-1), 2), firstOf(events[to:], 2))
		from = to
	}
}
