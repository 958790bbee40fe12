// Package feed follows a tenant's events from a place, for the API, the mirror and the webhooks alike.
// A follower never silently misses an event: it learns when its place was trimmed or lost.
package feed

import (
	"context"
	"encoding/binary"
	"fmt"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/cursor"
)

// A Source is the part of a store that has the feeds.
type Source interface {
	Load(ctx context.Context, tenant domain.Tenant, keys domain.Keys) (domain.Records, error)
	Events(ctx context.Context, tenant domain.Tenant, after uint64, limit int) ([]domain.Event, error)
}

// Cursors are the places in a feed, as callers see them.
var Cursors = cursor.Kind[domain.Position]{
	List: "events",
	Encode: func(p domain.Position) []byte {
		return binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(nil, p.Seq), p.Stamp)
	},
	Decode: func(b []byte) (domain.Position, bool) {
		if len(b) != 16 {
			return domain.Position{}, false
		}
		return domain.Position{Seq: binary.BigEndian.Uint64(b), Stamp: binary.BigEndian.Uint64(b[8:])}, true
	},
}

// EventID returns the ID by which callers know the event at a place.
func EventID(p domain.Position) string { return fmt.Sprintf("%016x%016x", p.Seq, p.Stamp) }

// Bounds returns where the tenant's feed begins and ends.
func Bounds(ctx context.Context, source Source, tenant domain.Tenant) (domain.Feed, error) {
	found, err := source.Load(ctx, tenant, domain.Keys{})
	return found.Feed, err
}

// After returns up to limit events that follow place. It reads from the event at place itself, to prove
// that the feed still has the history that the follower saw. If it does not, intact is false.
func After(
	ctx context.Context, source Source, tenant domain.Tenant, place domain.Position, limit int,
) (events []domain.Event, intact bool, err error) {
	events, err = source.Events(ctx, tenant, max(place.Seq, 1)-1, limit+1)
	switch {
	case err != nil:
		return nil, false, err
	case len(events) > 0 && samePlace(events[0].Position, place):
		return events[1:], true, nil
	}
	bounds, err := Bounds(ctx, source, tenant)
	gap := len(events) > 0 && events[0].Seq != place.Seq+1
	if err != nil || gap || !samePlace(bounds.Trimmed, place) {
		return nil, false, err
	}
	return events[:min(len(events), limit)], true, nil
}

// samePlace gives an unreadable event, whose stamp is unknown, the benefit of the doubt.
func samePlace(a, b domain.Position) bool {
	return a.Seq == b.Seq && (a.Stamp == b.Stamp || a.Stamp == 0 || b.Stamp == 0)
}

// End returns the place of the newest event.
func End(ctx context.Context, source Source, tenant domain.Tenant) (domain.Position, error) {
	return BeforeLast(ctx, source, tenant, 0)
}

// BeforeLast returns the place that count events follow, or the feed's start if it keeps no more than that.
func BeforeLast(ctx context.Context, source Source, tenant domain.Tenant, count uint64) (domain.Position, error) {
	bounds, err := Bounds(ctx, source, tenant)
	if err != nil || bounds.Last-bounds.Trimmed.Seq <= count {
		return bounds.Trimmed, err
	}
	return placeAt(ctx, source, tenant, bounds.Last-count)
}

// placeAt returns the place of the event with a number, or the feed's start if retention has removed that event.
func placeAt(ctx context.Context, source Source, tenant domain.Tenant, seq uint64) (domain.Position, error) {
	events, err := source.Events(ctx, tenant, max(seq, 1)-1, 1)
	switch {
	case err != nil:
		return domain.Position{}, err
	case len(events) > 0 && events[0].Seq == seq:
		return events[0].Position, nil
	}
	bounds, err := Bounds(ctx, source, tenant)
	return bounds.Trimmed, err
}
