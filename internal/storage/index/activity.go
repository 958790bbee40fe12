package index

import (
	"cmp"
	"slices"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/record"
)

const (
	// ActivityInterval divides the offset of every time zone, so a reader can add intervals up to local hours.
	ActivityInterval = 15 * time.Minute

	// activitySlots hold a day and an hour. A finished interval takes the place of the one that many before it, so none needs removing.
	activitySlots = 100

	activityKind domain.Kind = "activity"
)

// ActivityRange lists a tenant's finished intervals, for [Census.Intervals].
var ActivityRange = domain.Range{Kind: activityKind, Limit: activitySlots}

// An Activity is what became of orders in one interval.
type Activity struct {
	Interval int64 `cbor:"1,keyasint,omitempty"` // how many have passed since 1970
	Placed   int64 `cbor:"2,keyasint,omitempty"`
	Paid     int64 `cbor:"3,keyasint,omitempty"`
	Lapsed   int64 `cbor:"4,keyasint,omitempty"`
}

func intervalAt(t time.Time) int64 { return t.UnixMilli() / ActivityInterval.Milliseconds() }

// Start returns when the interval begins.
func (a Activity) Start() time.Time {
	return time.UnixMilli(a.Interval * ActivityInterval.Milliseconds()).UTC()
}

func (a Activity) document() domain.Document {
	slot := []byte{byte(a.Interval % activitySlots)}
	return domain.Document{DocumentKey: domain.DocumentKey{Kind: activityKind, Name: string(slot)}, Value: record.Encode(&a)}
}

// countOf returns the count that an event adds to, or nil.
func (a *Activity) countOf(t domain.EventType) *int64 {
	switch t {
	case domain.Created.Event():
		return &a.Placed
	case domain.Paid.Event():
		return &a.Paid
	case domain.Expired.Event():
		return &a.Lapsed
	}
	return nil
}

// noteEvents returns the intervals that the events finish. An event from a clock that is behind counts as of the current one.
func (c *Census) noteEvents(events []domain.Event) (finished []domain.Document) {
	for i := range events {
		e := &events[i]
		if c.Current.Interval == 0 {
			c.Current.Interval = intervalAt(e.At)
			if e.Seq > 1 {
				c.Since = record.NewTime(e.At)
			}
		}
		count := c.Current.countOf(e.Type)
		if count == nil {
			continue
		}
		if interval := intervalAt(e.At); interval > c.Current.Interval {
			last := c.Current.document()
			sameSlot := func(d domain.Document) bool { return d.DocumentKey == last.DocumentKey }
			finished = append(slices.DeleteFunc(finished, sameSlot), last) // A restore can bring many days at once.
			c.Current = Activity{Interval: interval}
		}
		*count++
	}
	return finished
}

// Intervals returns those that had activity from a time on, oldest first.
func (c *Census) Intervals(finished domain.Listing, from time.Time) ([]Activity, error) {
	all := make([]Activity, len(finished.Documents), len(finished.Documents)+1)
	for i, d := range finished.Documents {
		if err := record.Decode(d.Value, &all[i]); err != nil {
			return nil, err
		}
	}
	all = slices.DeleteFunc(append(all, c.Current), func(a Activity) bool {
		return a.Interval < intervalAt(from) || a == Activity{Interval: a.Interval}
	})
	slices.SortFunc(all, func(a, b Activity) int { return cmp.Compare(a.Interval, b.Interval) })
	return all, nil
}
