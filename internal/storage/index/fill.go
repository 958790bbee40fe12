package index

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/ports"
)

const (
	// fillSpan keeps each commit short, so that orders wait little behind it.
	fillSpan = 500

	// entrySize allows for an index entry's key and a store's framing, apart from its term.
	entrySize = 170
)

// A Filler indexes some of the newest orders and events that have no entries yet, in one commit.
// That commit holds the progress, so any instance can go on after a crash. It passes over damaged records.
type Filler struct {
	Store  ports.Reader
	Tenant domain.Tenant
	Now    time.Time

	state State
}

// Left returns the tenant's Unindexed once the latest decision is committed.
func (f *Filler) Left() uint64 { return f.state.Unindexed }

// Decide may list through the store itself, because its commit applies only if nothing has changed since its first load.
func (f *Filler) Decide(ctx context.Context, load Load) (domain.Change, error) {
	ledger := domain.NewLedger(0, domain.Policy{}, 0)
	keys := ledger.Missing()
	keys.Documents = append(keys.Documents, StateKey)
	found, err := load(ctx, keys)
	if err != nil {
		return domain.Change{}, err
	}
	f.state, err = StateIn(found)
	if err != nil || f.state.Stored && f.state.Unindexed == 0 {
		return domain.Change{}, err
	}
	ledger.Fill(found, f.Now)
	orders, events, floor, err := f.read(ctx, found.Feed)
	if err != nil {
		return domain.Change{}, err
	}
	entries, recalls := f.take(orders, events, floor)
	change, err := f.recall(ctx, load, ledger, recalls)
	change.Feed = found.Feed
	change.Documents = slices.Concat(change.Documents, pack(entries), []domain.Document{f.state.Document()})
	return change, err
}

// read returns all the sound orders and events from the state's Unindexed down to just above floor, newest first.
func (f *Filler) read(ctx context.Context, feed domain.Feed) (orders []domain.Order, events []domain.Event, floor uint64, err error) {
	top := f.state.Unindexed
	if top > feed.Trimmed.Seq {
		floor = max(feed.Trimmed.Seq, top-min(top, fillSpan))
		events, err = f.Store.Events(ctx, f.Tenant, floor, int(top-floor))
		if _, err = domain.DamageIn(err); err != nil {
			return nil, nil, 0, err
		}
	}
	orders, ordersFloor, err := newestOrders(ctx, f.Store, f.Tenant, top)
	floor = max(floor, ordersFloor)
	orders = slices.DeleteFunc(orders, func(o domain.Order) bool { return o.Seq <= floor })
	events = slices.DeleteFunc(events, func(e domain.Event) bool { return e.Seq <= floor || e.Seq > top })
	slices.Reverse(events)
	return orders, events, floor, err
}

// newestOrders returns some of the newest sound orders whose numbers are at most top: all that lie above floor.
func newestOrders(
	ctx context.Context, store ports.Reader, tenant domain.Tenant, top uint64,
) (orders []domain.Order, floor uint64, err error) {
	orders, err = store.Orders(ctx, tenant, ports.OrderQuery{Before: top + 1}, fillSpan)
	damaged, err := domain.DamageIn(err)
	switch {
	case len(orders)+len(damaged.Orders) < fillSpan:
		return orders, 0, err
	case len(orders) == 0:
		return nil, top - min(top, fillSpan), err // Each of the damaged ones has a number of its own.
	}
	return orders, orders[len(orders)-1].Seq - 1, err
}

// take goes down the numbers until the floor, or until the commit is full, and lowers the state's Unindexed to match.
func (f *Filler) take(
	orders []domain.Order, events []domain.Event, floor uint64,
) (entries []Entry, recalls []domain.Command) {
	f.state.Unindexed = floor
	for size := 0; len(orders)+len(events) > 0; {
		var seq uint64
		if len(orders) > 0 {
			seq = orders[0].Seq
		}
		if len(events) > 0 {
			seq = max(seq, events[0].Seq)
		}
		if size > domain.MaxChangeSize/4 {
			f.state.Unindexed = seq
			break
		}
		taken := len(entries)
		if len(orders) > 0 && orders[0].Seq == seq {
			entries = OfOrder(entries, &orders[0])
			f.state.noteOldest(&orders[0])
			orders = orders[1:]
		}
		if len(events) > 0 && events[0].Seq == seq {
			entries = OfEvent(entries, &events[0])
			recalls = append(recalls, domain.Recall(events[0]))
			size += checkpointsSize(&events[0])
			events = events[1:]
		}
		for _, e := range entries[taken:] {
			size += entrySize + len(e.Term)
		}
	}
	slices.SortStableFunc(entries, func(a, b Entry) int { return cmp.Compare(a.Seq, b.Seq) })
	return entries, recalls
}

func checkpointsSize(e *domain.Event) (size int) {
	for _, delta := range e.Stock {
		if delta.OnHand != 0 || delta.Lacking != 0 {
			size += entrySize + len(delta.SKU) + len(delta.Location)
		}
	}
	return size
}

// recall takes a damaged item or level for one that has been removed.
func (f *Filler) recall(ctx context.Context, load Load, ledger *domain.Ledger, commands []domain.Command) (domain.Change, error) {
	for missing := ledger.Missing(commands...); missing.Len() > 0; missing = ledger.Missing(commands...) {
		found, err := load(ctx, missing)
		if _, err = domain.DamageIn(err); err != nil {
			return domain.Change{}, err
		}
		found.DropDamagedDocuments()
		ledger.Fill(found, f.Now)
	}
	if ledger.Err() != nil {
		return domain.Change{}, nil // Without the locations or a checkpoint, nothing can be recalled.
	}
	for _, command := range commands {
		if _, err := ledger.Apply(command); err != nil {
			return domain.Change{}, err
		}
	}
	return ledger.Change(), nil
}
