package app

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/index"
	"github.com/orderd/orderd/ports"
)

const (
	// summaryOrders is how many of the most urgent orders of each kind a [Summary] has.
	summaryOrders = 6

	// SummaryReads is the most orders that [Service.Summary] loads at once.
	SummaryReads = 50

	summarySpan = 24 * time.Hour
)

// A Summary is how a shop stands.
type Summary struct {
	At time.Time

	// Unpaid and Paid count the orders in those statuses. They are too low while Counting, after an upgrade or a restore.
	Unpaid, Paid int64
	Counting     bool

	NextToLapse []domain.Order // the unpaid ones, soonest first
	NextToShip  []domain.Order // the paid ones, oldest first

	// Activity has the intervals in which something happened, from Since on. That is a day ago, or else when the counting began.
	Activity []Activity
	Since    time.Time
}

// An Activity is what became of orders in the quarter of an hour from Start.
type Activity struct {
	Start                time.Time
	Placed, Paid, Lapsed int64
}

// Summary takes a few small reads, however large the shop is.
func (s *Service) Summary(ctx context.Context, tenant domain.Tenant) (Summary, error) {
	return read(ctx, s, tenant, func(ctx context.Context) (Summary, error) {
		oldestPaid := index.ByStatus.Oldest(string(domain.Paid), summaryOrders)
		found, state, err := s.loadWithIndexes(ctx, tenant, domain.Keys{Ranges: []domain.Range{index.ActivityRange, oldestPaid}})
		if err != nil {
			return Summary{}, err
		}
		census := &state.Census
		summary := Summary{
			At: s.Now(), Unpaid: census.Open.Unpaid, Paid: census.Open.Paid, Counting: census.Uncounted > 0 || state.Unindexed > 0,
		}
		var lapseErr, shipErr error
		summary.NextToLapse, lapseErr = s.nextToLapse(ctx, tenant, summary.Unpaid)
		summary.NextToShip, shipErr = s.nextToShip(ctx, tenant, found.Listings[1])
		activityErr := summary.setActivity(census, found)
		return summary, cmp.Or(lapseErr, shipErr, activityErr)
	})
}

func (s *Summary) setActivity(census *index.Census, found domain.Records) error {
	s.Since = s.At.Add(-summarySpan).Truncate(index.ActivityInterval)
	intervals, err := census.Intervals(found.Listings[0], s.Since)
	for _, a := range intervals {
		s.Activity = append(s.Activity, Activity{Start: a.Start(), Placed: a.Placed, Paid: a.Paid, Lapsed: a.Lapsed})
	}
	switch began := census.Since.Time(); {
	case began.After(s.Since):
		s.Since = began
	case census.Current.Interval == 0 && found.Feed.Last > 0:
		s.Since = s.At // It has had no event since its upgrade.
	}
	return err
}

// nextToLapse passes over about [MaxPageSize] waiting orders, whose deadlines are among those of the holds.
func (s *Service) nextToLapse(ctx context.Context, tenant domain.Tenant, unpaid int64) (orders []domain.Order, _ error) {
	var after ports.Hold
	wanted := int(min(unpaid, summaryOrders))
	for read, size := 0, summaryOrders; len(orders) < wanted && read < MaxPageSize; read, size = read+size, SummaryReads {
		holds, err := s.store.Holds(ctx, tenant, after, latestTime, size)
		if err != nil {
			return nil, err
		}
		ids := make([]domain.OrderID, len(holds))
		for i, hold := range holds {
			ids[i], after = hold.OrderID, hold
		}
		found, err := s.store.Load(ctx, tenant, domain.Keys{Orders: ids})
		if err != nil {
			return nil, err
		}
		orders = append(orders, slices.DeleteFunc(found.Orders, func(o domain.Order) bool { return !o.Status.Unpaid() })...)
		if len(holds) < size {
			break
		}
	}
	slices.SortFunc(orders, func(a, b domain.Order) int { return a.ExpiresAt.Compare(b.ExpiresAt) })
	return orders[:min(len(orders), summaryOrders)], nil
}

func (s *Service) nextToShip(ctx context.Context, tenant domain.Tenant, oldestPaid domain.Listing) ([]domain.Order, error) {
	entries, err := index.ByStatus.Newest(oldestPaid, math.MaxUint64)
	if err != nil {
		return nil, err
	}
	found, err := s.store.Load(ctx, tenant, domain.Keys{Orders: ordersOf(entries)})
	orders := slices.DeleteFunc(found.Orders, func(o domain.Order) bool { return o.Status != domain.Paid })
	slices.SortFunc(orders, func(a, b domain.Order) int { return cmp.Compare(a.Seq, b.Seq) })
	return orders, err
}
