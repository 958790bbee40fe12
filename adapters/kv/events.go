package kv

import (
	"context"
	"math"
	"slices"

	"github.com/orderd/orderd/domain"
)

// maxEvent leaves room to add to an event's number. No feed comes near it.
const maxEvent = math.MaxUint64 / 2

// A run is the events with the numbers from first to last.
type run struct{ first, last uint64 }

func runsOf(numbers []uint64) []run {
	var runs []run
	for _, seq := range slices.Sorted(slices.Values(numbers)) {
		n := len(runs)
		switch {
		case seq > maxEvent:
		case n > 0 && runs[n-1].last+1 == seq:
			runs[n-1].last = seq
		default:
			runs = append(runs, run{seq, seq})
		}
	}
	return runs
}

const scansPerRun = 2

// scans returns those of the run's events of format 1, and of every block that can hold one of its events.
func (r run) scans() []Scan {
	length := int(r.last - r.first + 1)
	return []Scan{
		{OldEvents, Range{From: seqName(r.first), To: seqName(r.last + 1), Limit: length}},
		{Documents, Range{From: blockKey(r.first).Name, To: blockKey(r.last + maxBlockEvents).Name, Limit: length}},
	}
}

func decodeRuns(runs []run, pages [][]Entry, damage *domain.Damage) (events []domain.Event) {
	for i, r := range runs {
		list := eventList{next: r.first, last: r.last, room: int(r.last - r.first + 1), damage: damage}
		list.add(pages[scansPerRun*i], pages[scansPerRun*i+1])
		events = append(events, list.events...)
	}
	return events
}

// An eventList gathers events in order. It reads no more than it needs, so that damage further on goes unnamed.
type eventList struct {
	next, last uint64 // the numbers that it still takes
	room       int
	events     []domain.Event
	damage     *domain.Damage
}

// take reports whether the list wants the event of this number, and then counts it.
func (l *eventList) take(seq uint64) bool {
	if l.room == 0 || seq < l.next || seq > l.last {
		return false
	}
	l.next = seq + 1
	l.room--
	return true
}

// add takes the events of format 1 first, since they come before all blocks.
func (l *eventList) add(old, blocks []Entry) {
	for _, entry := range old {
		if l.take(oldEventCodec.keyOf(entry.Name).Events[0]) {
			l.events = oldEventCodec.appendSound(l.events, l.damage, entry)
		}
	}
	for i := 0; i < len(blocks) && l.room > 0 && l.next <= l.last; i++ {
		members, err := decodeBlock(blocks[i])
		if err != nil {
			l.addDamaged(blocks[i], err)
		}
		for _, e := range members {
			if l.take(e.Seq) {
				l.events = append(l.events, e)
			}
		}
	}
}

// addDamaged names every number that the block could hold, since only its last is known.
func (l *eventList) addDamaged(block Entry, cause error) {
	end, err := blockEnd(block)
	if err != nil {
		end = l.next
	}
	for seq := end - min(end, maxBlockEvents-1); seq <= min(end, maxEvent); seq++ {
		if l.take(seq) {
			l.damage.Add(domain.Keys{Events: []uint64{seq}}, cause)
		}
	}
}

// Events asks for the blocks that the page's numbers can lie in, and for one more. Only if
// numbers are missing, as after retention, does that one count, and lead to another read.
func (r reader) Events(ctx context.Context, tenant domain.Tenant, after uint64, limit int) ([]domain.Event, error) {
	list := eventList{next: min(after, maxEvent) + 1, last: maxEvent, room: limit, damage: new(domain.Damage)}
	for list.room > 0 && list.next <= list.last {
		first := list.next
		scans := run{first, first + uint64(list.room) - 1}.scans()
		scans[0].To = ""
		beyond := Scan{Documents, Range{From: scans[1].To, To: prefixEnd(kindPrefix(eventKind)), Limit: 1}}
		reply, err := r.source.Read(ctx, tenant, Query{Scans: append(scans, beyond)})
		if err != nil {
			return nil, err
		}
		list.add(reply.Pages[0], slices.Concat(reply.Pages[1], reply.Pages[2]))
		if len(reply.Pages[2]) == 0 || list.next == first {
			break
		}
	}
	return list.events, list.damage.Err()
}

// trimEvents returns the writes that remove events. A block that keeps some of its events is written again.
func trimEvents(ctx context.Context, read readFunc, numbers []uint64) ([]Write, error) {
	if len(numbers) == 0 {
		return nil, nil
	}
	numbers = slices.Sorted(slices.Values(numbers))
	reply, err := read(ctx, Query{Scans: run{numbers[0], numbers[len(numbers)-1]}.scans()})
	if err != nil {
		return nil, err
	}
	removed := func(seq uint64) bool {
		_, found := slices.BinarySearch(numbers, seq)
		return found
	}
	var writes []Write
	for _, entry := range reply.Pages[0] {
		writes = append(writes, Write{Key: Key{OldEvents, entry.Name}, Delete: true})
	}
	for _, entry := range reply.Pages[1] {
		// A damaged block has no events to keep, and goes with its last number.
		events, _ := decodeBlock(entry)
		before := len(events)
		kept := slices.DeleteFunc(events, func(e domain.Event) bool { return removed(e.Seq) })
		if len(kept) < before {
			writes = append(writes, eventWrites(kept)...)
		}
		if last, err := blockEnd(entry); err == nil && removed(last) {
			writes = append(writes, Write{Key: blockKey(last), Delete: true})
		}
	}
	return writes, nil
}
