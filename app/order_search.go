package app

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/index"
	"github.com/orderd/orderd/ports"
)

// An orderSearch finds the orders of one page. It goes down the orders' numbers,
// takes candidates from the narrowest list that there is, and checks each against the whole filter.
type orderSearch struct {
	store    ports.Reader
	tenant   domain.Tenant
	filter   OrderFilter
	wanted   int
	giveUpAt time.Time
	above    uint64 // orders up to this number are left out

	before   uint64 // every order from this number up has been dealt with
	matches  []domain.Order
	rejected int

	indexes index.State
	indexed bool // whether the indexes cover every order
	listed  bool // whether every backorder has its claim

	// The shortlist is the only orders that can match, as far as it has been read.
	shortlist []domain.OrderID
	lastHold  ports.Hold
	lastClaim string
}

func (s *orderSearch) ended() bool { return s.before <= s.above+1 }

func (s *orderSearch) run(ctx context.Context) ([]domain.Order, error) {
	if s.filter.ExternalRef != "" {
		err := s.finishAmong(ctx, []domain.OrderID{domain.OrderIDForRef(s.tenant, s.filter.ExternalRef)})
		return s.matches, err
	}
	if s.filter != (OrderFilter{CustomerID: s.filter.CustomerID}) {
		if err := s.prepare(ctx); err != nil {
			return nil, err
		}
	}
	for size := s.wanted; !s.ended() && len(s.matches) < s.wanted; size = min(4*size, MaxPageSize) {
		if err := s.advance(ctx, size); err != nil {
			return nil, err
		}
		mayEndShort := !s.indexed || s.filter.combined()
		foundByID := s.filter.IDPrefix != "" && len(s.matches) > 0 // There is seldom a second.
		if foundByID || mayEndShort && s.rejected >= MaxPageSize || time.Now().After(s.giveUpAt) {
			break
		}
	}
	return s.matches, nil
}

// prepare learns how far the indexes reach, and skips the orders that are too new.
func (s *orderSearch) prepare(ctx context.Context) error {
	found, err := s.store.Load(ctx, s.tenant, domain.Keys{Documents: []domain.DocumentKey{index.StateKey, domain.ListingKey}})
	if err != nil {
		return err
	}
	if s.indexes, err = index.StateIn(found); err != nil {
		return err
	}
	unlisted, err := domain.Unlisted(found)
	if err != nil {
		return err
	}
	s.listed = unlisted == 0
	s.indexed = s.indexes.Stored && s.indexes.Unindexed == 0
	s.before = min(s.before, found.Feed.Last+1)
	if !s.indexed || s.filter.CreatedBefore.IsZero() {
		return nil
	}
	return s.skipFrom(ctx, s.filter.CreatedBefore.Add(s.indexes.MaxSkew()))
}

// skipFrom bisects for an early order that was created at the time or later. Its first look settles most later pages.
func (s *orderSearch) skipFrom(ctx context.Context, t time.Time) error {
	low, probe := uint64(1), s.before
	for low < s.before {
		orders, err := s.store.Orders(ctx, s.tenant, ports.OrderQuery{Before: probe}, 1)
		switch {
		case err != nil:
			return err
		case len(orders) > 0 && !orders[0].CreatedAt.Before(t):
			s.before = orders[0].Seq
		default:
			low = probe
		}
		probe = low + (s.before-low+1)/2
	}
	return nil
}

func (s *orderSearch) advance(ctx context.Context, size int) error {
	if s.filter.Backordered && s.listed {
		if err := s.readBackorders(ctx); err != nil || s.ended() {
			return err
		}
	}
	list, term := s.filter.index()
	if list != nil && s.before > s.indexes.Unindexed+1 {
		return s.readIndex(ctx, list, term, size)
	}
	if due, unpaid := s.filter.holdsDue(); unpaid && s.filter.CustomerID == "" && !s.filter.Backordered {
		if err := s.readHolds(ctx, due); err != nil || s.ended() {
			return err
		}
	}
	orders, err := s.store.Orders(ctx, s.tenant, ports.OrderQuery{CustomerID: s.filter.CustomerID, Before: s.before}, size)
	s.before = 0
	if len(orders) == size {
		s.before = orders[size-1].Seq
	}
	s.consider(orders)
	return err
}

func (s *orderSearch) readIndex(ctx context.Context, list *index.Index, term string, size int) error {
	entries, next, err := readBelow(ctx, s.store, s.tenant, list, term, s.before, s.indexes.Unindexed, size)
	if err != nil {
		return err
	}
	orders, err := s.load(ctx, ordersOf(entries))
	s.before = next
	s.consider(orders)
	return err
}

// readHolds reads one more page of holds, which are listed by deadline and not by number. Pages
// of holds and of orders alternate, so that whichever list is the quicker way ends the search.
func (s *orderSearch) readHolds(ctx context.Context, due time.Time) error {
	page, err := s.store.Holds(ctx, s.tenant, s.lastHold, due, MaxPageSize)
	for _, hold := range page {
		s.shortlist, s.lastHold = append(s.shortlist, hold.OrderID), hold
	}
	switch {
	case err != nil:
		return err
	case len(page) < MaxPageSize:
		return s.finishAmong(ctx, s.shortlist)
	case len(s.shortlist) == MaxPageSize && s.filter.Status != domain.Waiting && s.indexes.Census.Open.Unpaid < MaxPageSize:
		return s.finishIfAllUnpaidAreListed(ctx)
	}
	return nil
}

// finishIfAllUnpaidAreListed spares reading a long line, whose deadlines mostly follow those of the unpaid orders.
// The census is loaded with the orders, so that both are of one moment.
func (s *orderSearch) finishIfAllUnpaidAreListed(ctx context.Context) error {
	found, err := s.store.Load(ctx, s.tenant, domain.Keys{Orders: s.shortlist, Documents: []domain.DocumentKey{index.StateKey}})
	if err != nil {
		return err
	}
	state, err := index.StateIn(found)
	var unpaid []domain.OrderID
	for i := range found.Orders {
		if found.Orders[i].Status.Unpaid() {
			unpaid = append(unpaid, found.Orders[i].ID)
		}
	}
	if err != nil || state.Census.Uncounted > 0 || int64(len(unpaid)) != state.Census.Open.Unpaid {
		return err
	}
	return s.finishAmong(ctx, unpaid)
}

// readBackorders is readHolds for the claims of backorders.
func (s *orderSearch) readBackorders(ctx context.Context) error {
	found, err := s.store.Load(ctx, s.tenant, domain.Keys{Ranges: []domain.Range{domain.Backorders(s.lastClaim, MaxPageSize)}})
	if err != nil {
		return err
	}
	page := found.Listings[0].Documents
	for _, d := range page {
		claim, err := domain.ReadClaim(d)
		if err != nil {
			return fmt.Errorf("%w: %w", ports.ErrDamaged, err)
		}
		s.shortlist, s.lastClaim = append(s.shortlist, claim.Order), d.Name
	}
	if len(page) == MaxPageSize {
		return nil
	}
	return s.finishAmong(ctx, s.shortlist)
}

// finishAmong ends the search with the newest matches among the only orders that can still match.
func (s *orderSearch) finishAmong(ctx context.Context, ids []domain.OrderID) error {
	// An order is there twice if it was extended meanwhile, or has backordered several SKUs.
	slices.SortFunc(ids, func(a, b domain.OrderID) int { return bytes.Compare(a[:], b[:]) })
	for page := range slices.Chunk(slices.Compact(ids), MaxPageSize) {
		orders, err := s.load(ctx, page)
		if err != nil {
			return err
		}
		orders = slices.DeleteFunc(orders, func(o domain.Order) bool { return !s.filter.matches(&o) })
		s.matches = append(s.matches, orders...)
		slices.SortFunc(s.matches, newestFirst)
		s.matches = s.matches[:min(len(s.matches), s.wanted)]
	}
	s.before = 0
	return nil
}

// load returns the orders that exist and have not been dealt with, newest first.
func (s *orderSearch) load(ctx context.Context, ids []domain.OrderID) ([]domain.Order, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	found, err := s.store.Load(ctx, s.tenant, domain.Keys{Orders: ids})
	orders := slices.DeleteFunc(found.Orders, func(o domain.Order) bool { return o.Seq >= s.before || o.Seq <= s.above })
	slices.SortFunc(orders, newestFirst)
	return orders, err
}

func newestFirst(a, b domain.Order) int { return cmp.Compare(b.Seq, a.Seq) }

// consider ends the search at an order so old that no earlier one can have been created in time.
func (s *orderSearch) consider(orders []domain.Order) {
	for i := 0; i < len(orders) && len(s.matches) < s.wanted; i++ {
		o := &orders[i]
		switch {
		case o.Seq <= s.above:
			s.before = 0
			return
		case s.filter.matches(o):
			s.matches = append(s.matches, *o)
		case s.indexed && o.CreatedAt.Add(s.indexes.MaxSkew()).Before(s.filter.CreatedFrom):
			s.before = 0
			return
		default:
			s.rejected++
		}
	}
}
