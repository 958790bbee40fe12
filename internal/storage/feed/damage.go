package feed

import (
	"cmp"
	"context"
	"slices"

	"github.com/orderd/orderd/domain"
)

// Unreadable is the type of what stands in for a damaged event. It has a number, and nothing else.
const Unreadable domain.EventType = "unreadable"

// PastDamage returns a source that lists a stand-in for each event that is damaged, where the store would fail.
func PastDamage(source Source) Source { return pastDamage{source} }

type pastDamage struct{ Source }

func (p pastDamage) Events(ctx context.Context, tenant domain.Tenant, after uint64, limit int) ([]domain.Event, error) {
	events, err := p.Source.Events(ctx, tenant, after, limit)
	damaged, err := domain.DamageIn(err)
	if err != nil || len(damaged.Events) == 0 {
		return events, err
	}
	bounds, err := Bounds(ctx, p, tenant)
	if err != nil {
		return nil, err
	}
	if after < bounds.Trimmed.Seq {
		return p.Events(ctx, tenant, bounds.Trimmed.Seq, limit) // Some of those named may have been removed.
	}
	for _, seq := range damaged.Events {
		events = append(events, domain.Event{Position: domain.Position{Seq: seq}, Type: Unreadable})
	}
	slices.SortFunc(events, func(a, b domain.Event) int { return cmp.Compare(a.Seq, b.Seq) })
	return events, nil
}
