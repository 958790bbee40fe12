package audit

import (
	"context"
	"fmt"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/archive"
	"github.com/orderd/orderd/internal/storage/index"
	"github.com/orderd/orderd/internal/tools/progress"
	"github.com/orderd/orderd/ports"
)

// A pass is one reading of one tenant. It reports what a record shows by itself
// or beside the few that it names, and posts whatever needs adding up to the balances.
type pass struct {
	*audit
	tenant    domain.Tenant
	feed      domain.Feed
	unindexed uint64 // the number up to which records have no entries in the common indexes yet
	unlisted  uint64 // likewise for orders whose parts and backorders are not counted yet
	census    index.Census
	report    *Report
	balances  *balances

	events, creations int64            // how many of each were read
	open              index.OpenOrders // those of the orders read that the census must count
	absentItems       bool             // whether an event named a SKU that has no item
}

// postAll posts every amount. The events come first, because their number bounds the orders' versions.
func (p *pass) postAll(ctx context.Context) error {
	return runStages(ctx, p.checkEvents, p.checkOrders, p.checkItems, p.checkDocuments, p.checkTallies, p.postIndexes)
}

func runStages(ctx context.Context, stages ...func(context.Context) error) error {
	for _, stage := range stages {
		if err := stage(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (p *pass) breach(check Check, format string, args ...any) {
	p.report.add(Breach{p.tenant, check, fmt.Sprintf(format, args...)})
}

// trimmed reports whether retention has removed the event with this number.
func (p *pass) trimmed(seq uint64) bool { return seq <= p.feed.Trimmed.Seq }

// A walk visits every record of one kind.
type walk[T any] func(ctx context.Context, store ports.Reader, tenant domain.Tenant, visit func(T) error) error

func eachDocument(kind domain.Kind) walk[domain.Document] {
	return func(ctx context.Context, store ports.Reader, tenant domain.Tenant, visit func(domain.Document) error) error {
		return archive.EachDocument(ctx, store, tenant, kind, visit)
	}
}

// inPages hands check a page at a time, so that it can look up what the page names in one exchange.
func inPages[T any](ctx context.Context, p *pass, each walk[T], total int64, unit string, check func([]T) error) error {
	meter := progress.Start(p.progress, "audit "+string(p.tenant), total, unit)
	defer meter.Stop()
	var page []T
	err := each(ctx, p.store, p.tenant, func(record T) error {
		page = append(page, record)
		if len(page) < archive.PageSize {
			return nil
		}
		meter.Add(len(page))
		err := check(page)
		page = page[:0]
		return err
	})
	if err != nil {
		return err
	}
	return check(page)
}
