package app

import (
	"context"
	"fmt"
	"log/slog"
	"slices"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/process/metrics"
	"github.com/orderd/orderd/internal/storage/commit"
	"github.com/orderd/orderd/ports"
)

// rememberedDamage bounds the names that are kept so that each damaged record is reported once.
const rememberedDamage = 10_000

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
			s.reportDamage(ctx, tenant, fmt.Sprint("event ", e.Seq), ports.ErrDamaged)
		}
	}
}

// skippingDamage returns a load that leaves out the orders, items and levels that are
// damaged, as if they did not exist. Retention then neither changes nor removes them.
func (s *Service) skippingDamage(tenant domain.Tenant, load commit.Load) commit.Load {
	return func(ctx context.Context, keys domain.Keys) (domain.Records, error) {
		found, err := load(ctx, keys)
		damaged, failure := domain.DamageIn(err)
		for _, id := range damaged.Orders {
			s.reportDamage(ctx, tenant, "order "+id.String(), err)
		}
		for _, sku := range damaged.SKUs {
			s.reportDamage(ctx, tenant, "item "+sku, err)
		}
		for _, d := range found.DropDamagedDocuments() {
			s.reportDamage(ctx, tenant, fmt.Sprintf("%s %q", d.Kind, d.Name), d.Check())
		}
		return found, failure
	}
}

type damagedRecord struct {
	tenant domain.Tenant
	name   string
}

func (s *Service) reportDamage(ctx context.Context, tenant domain.Tenant, name string, cause error) {
	known, _ := s.reportedDamage.ContainsOrAdd(damagedRecord{tenant, name}, struct{}{})
	if known {
		return
	}
	metrics.SkippedRecords.Add(ctx, 1, metrics.Label("chore", "retention"))
	slog.ErrorContext(ctx, "retention went past a damaged record: run orderd audit",
		"tenant", tenant, "record", name, "error", cause)
}
