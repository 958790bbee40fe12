package app

import (
	"context"
	"fmt"
	"log/slog"
	"slices"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/ports"
)

// oldestEvents returns the start of the feed with no gap in its numbers. A placeholder stands in for an
// event that is damaged or missing. It bears the time of the next readable event, which is no earlier.
func (s *Service) oldestEvents(ctx context.Context, tenant domain.Tenant, feed domain.Feed) ([]domain.Event, error) {
	// Twice as many are read, to find the event that follows a whole part of damaged ones.
	readable, err := s.store.Events(ctx, tenant, feed.Trimmed.Seq, 2*eventsPerPart)
	if _, err = domain.DamageIn(err); err != nil {
		return nil, err
	}
	events := make([]domain.Event, 0, len(readable))
	for seq := feed.Trimmed.Seq + 1; len(readable) > 0 && len(events) < eventsPerPart; seq++ {
		if readable[0].Seq > seq {
			events = append(events, domain.Event{Position: domain.Position{Seq: seq}, At: readable[0].At})
			continue
		}
		events = append(events, readable[0])
		readable = readable[1:]
	}
	return events, nil
}

// reportPlaceholders goes by what the commit removed, because events
// that another instance has just retired look missing too.
func (s *Service) reportPlaceholders(ctx context.Context, tenant domain.Tenant, events []domain.Event, removed []uint64) {
	for _, e := range events {
		if e.Type == "" && slices.Contains(removed, e.Seq) {
			s.reportRetentionDamage(ctx, tenant, fmt.Sprint("event ", e.Seq), ports.ErrDamaged)
		}
	}
}

func (s *Service) reportRetentionDamage(ctx context.Context, tenant domain.Tenant, name string, cause error) {
	if s.isNewDamage(ctx, "retention", damagedRecord{tenant, name}) {
		slog.ErrorContext(ctx, "retention went past a damaged record: run orderd audit", "tenant", tenant, "record", name, "error", cause)
	}
}
