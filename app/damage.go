package app

import (
	"context"
	"fmt"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/process/metrics"
	"github.com/orderd/orderd/internal/storage/commit"
)

// rememberedDamage bounds the names that are kept so that each damaged record is reported once.
const rememberedDamage = 10_000

type damagedRecord struct {
	tenant domain.Tenant
	name   string
}

// isNewDamage reports whether the record has yet to be logged, and if so counts it as skipped by the chore.
func (s *Service) isNewDamage(ctx context.Context, chore string, record damagedRecord) bool {
	known, _ := s.reportedDamage.ContainsOrAdd(record, struct{}{})
	if !known {
		metrics.SkippedRecords.Add(ctx, 1, metrics.Label("chore", chore))
	}
	return !known
}

// skippingDamage returns a load that leaves out the orders, items and levels that are
// damaged, as if they did not exist. A chore then neither changes nor removes them.
func skippingDamage(load commit.Load, report func(name string, cause error)) commit.Load {
	return func(ctx context.Context, keys domain.Keys) (domain.Records, error) {
		found, err := load(ctx, keys)
		damaged, failure := domain.DamageIn(err)
		for _, id := range damaged.Orders {
			report("order "+id.String(), err)
		}
		for _, sku := range damaged.SKUs {
			report("item "+sku, err)
		}
		for _, d := range found.DropDamagedDocuments() {
			report(fmt.Sprintf("%s %q", d.Kind, d.Name), d.Check())
		}
		return found, failure
	}
}
