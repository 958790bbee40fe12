package index

import (
	"context"
	"slices"

	"github.com/orderd/orderd/domain"
)

// A Load reads records of the version that a change was decided on.
type Load = func(context.Context, domain.Keys) (domain.Records, error)

// Keep adds the upkeep of the common indexes to a change. Head was loaded with [StateKey].
// Only retention and the amendment of an order's SKUs cost a load.
func Keep(ctx context.Context, load Load, head domain.Records, c *domain.Change) error {
	stored, err := StateIn(head)
	if err != nil {
		return err
	}
	k := keeper{upkeep: upkeep{lastEvent: head.Feed.Last}, state: stored}
	// A restore and the filling of the indexes bring a state of their own.
	if i := slices.IndexFunc(c.Documents, isState); i >= 0 {
		if k.state, err = decodeState(c.Documents[i]); err != nil {
			return err
		}
		k.state.Census.begin(c.Feed.Last)
		c.Documents = slices.Concat(c.Documents[:i], c.Documents[i+1:])
	}
	k.state.Stored = true
	k.state.Receipts += int64(len(c.Receipts))
	k.state.Census.noteOrders(c)
	c.Documents = append(c.Documents, k.state.Census.noteEvents(c.Events)...)
	k.noteOrders(c)
	if err := k.noteEvents(ctx, load, c); err != nil {
		return err
	}
	if err := k.write(ctx, load, c); err != nil {
		return err
	}
	if k.state != stored {
		c.Documents = append(c.Documents, k.state.Document())
	}
	return nil
}

// KeepAll adds the upkeep of [All] to a change.
func KeepAll(ctx context.Context, load Load, c *domain.Change) error {
	u := upkeep{lastEvent: c.Feed.Last - uint64(len(c.Events))}
	entries := make([]Entry, len(c.NewOrders))
	for i := range c.NewOrders {
		entries[i] = Entry{All, "", c.NewOrders[i].Seq, c.NewOrders[i].ID}
	}
	if placesInOrder(c) {
		u.fresh = entries
	} else {
		u.added = entries
	}
	for i := range c.RemovedOrders {
		o := &c.RemovedOrders[i]
		u.removed = append(u.removed, Entry{All, "", o.Seq, o.ID})
	}
	return u.write(ctx, load, c)
}

// placesInOrder reports whether the change's new orders are just those that its events begin, as in all but a restore.
// Only then can they share blocks, which no other order may lie within.
func placesInOrder(c *domain.Change) bool {
	placed := c.NewOrders
	for i := range c.Events {
		if e := &c.Events[i]; e.OrderVersion == 1 {
			if len(placed) == 0 || placed[0].Seq != e.Seq {
				return false
			}
			placed = placed[1:]
		}
	}
	return len(placed) == 0
}

// A keeper works out what one commit does to the common indexes.
type keeper struct {
	upkeep
	state State
}

// entriesOf leaves an order that is not indexed yet to a [Filler].
func (k *keeper) entriesOf(entries []Entry, o *domain.Order) []Entry {
	if o.Seq > k.state.Unindexed {
		entries = OfOrder(entries, o)
	}
	return entries
}

func (k *keeper) noteOrders(c *domain.Change) {
	k.fresh = make([]Entry, 0, len(c.NewOrders)+len(c.Events))
	for i := range c.NewOrders {
		o := &c.NewOrders[i]
		switch {
		case o.Seq <= k.state.Unindexed:
			// A [Filler] will come to it.
		case createdBy(c.Events, o):
			k.fresh = k.entriesOf(k.fresh, o)
			k.state.noteNewest(o)
		default:
			k.added = k.entriesOf(k.added, o)
			k.state.noteNewest(o)
			k.state.noteOldest(o)
		}
	}
	var before, after []Entry
	for i := range c.RevisedOrders {
		before = k.entriesOf(before[:0], &c.RevisedOrders[i].Before)
		after = k.entriesOf(after[:0], &c.RevisedOrders[i].After)
		k.added = appendOnlyIn(k.added, after, before)
		k.removed = appendOnlyIn(k.removed, before, after)
	}
	for i := range c.RemovedOrders {
		k.removed = k.entriesOf(k.removed, &c.RemovedOrders[i])
	}
}

func createdBy(events []domain.Event, o *domain.Order) bool {
	if len(events) == 0 || o.Seq < events[0].Seq {
		return false
	}
	i := o.Seq - events[0].Seq
	return i < uint64(len(events)) && events[i].OrderID == o.ID && events[i].OrderVersion == 1
}

// appendOnlyIn appends the entries of a that are not in b. Most are at the same distance from the end of both.
func appendOnlyIn(entries, a, b []Entry) []Entry {
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	inB := make(map[Entry]bool, len(b))
	for _, e := range b {
		inB[e] = true
	}
	for _, e := range a {
		if !inB[e] {
			entries = append(entries, e)
		}
	}
	return entries
}

func (k *keeper) noteEvents(ctx context.Context, load Load, c *domain.Change) error {
	for i := range c.Events {
		if c.Events[i].Seq > k.state.Unindexed {
			k.fresh = OfEvent(k.fresh, &c.Events[i])
		}
	}
	for i := range c.RevisedEvents {
		if r := &c.RevisedEvents[i]; r.Before.Seq > k.state.Unindexed {
			k.removed = appendOnlyIn(k.removed, OfEvent(nil, &r.Before), OfEvent(nil, &r.After))
		}
	}
	unindexed := func(seq uint64) bool { return seq <= k.state.Unindexed }
	indexed := slices.DeleteFunc(slices.Clone(c.RemovedEvents), unindexed)
	if len(indexed) == 0 {
		return nil
	}
	found, err := load(ctx, domain.Keys{Events: indexed})
	for i := range found.Events {
		k.removed = OfEvent(k.removed, &found.Events[i])
	}
	// A damaged event must still be removable, and readers pass over an entry that leads nowhere.
	_, err = domain.DamageIn(err)
	return err
}
