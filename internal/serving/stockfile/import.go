package stockfile

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"
	"sync"
	"time"

	"github.com/orderd/orderd/client"
	"github.com/orderd/orderd/domain"
)

const (
	// longImport is the number of counts beyond which the service commits one batch while the answer
	// to another is written and read. A short import gains nothing that way, and stops more exactly without.
	longImport = 10_000
	// clockSlack is how far one instance's clock may be behind that of the one that dated the import.
	clockSlack = time.Second
)

// Import writes the plan in batches, and tells advance how many more counts are done.
// Each count is dated, so that one which is sent again undoes no shipment.
func (p *Plan) Import(ctx context.Context, advance func(counts int)) (*Summary, error) {
	if err := p.writeAll(ctx, advance); err != nil {
		return nil, fmt.Errorf("the import stopped after %d of %d %s: %w", p.summary.done(), p.Len(), p.Unit(), err)
	}
	return p.summary, nil
}

func (p *Plan) writeAll(ctx context.Context, advance func(counts int)) error {
	for _, request := range p.settings {
		if _, err := p.shop.service.SetLocation(ctx, request); err != nil {
			return fmt.Errorf("location %s: %w", quote(request.ID), err)
		}
	}
	advance(p.Len() - len(p.writes))
	// Components must exist before the items that are made of them.
	if err := p.writeBatches(ctx, p.batches(false), advance); err != nil {
		return err
	}
	if !p.layout.hasTerm(componentsHeader) {
		return nil
	}
	return p.writeBatches(ctx, p.batches(true), advance)
}

// A batch is entries and their requests. Its results and error are set when done is closed.
type batch struct {
	entries  []entry
	requests []client.StockRequest

	done    chan struct{}
	results []client.StockResult
	err     error
}

// batches yields the writes of the items that get components, or else of the others. A SKU's levels stay together.
func (p *Plan) batches(bundles bool) iter.Seq[*batch] {
	return func(yield func(*batch) bool) {
		b := newBatch()
		for from, to := range bySKU(p.writes) {
			said := p.termsOf(p.writes[from])
			if (said.text(componentsHeader) != "") != bundles {
				continue
			}
			if len(b.entries)+to-from > domain.MaxBatch {
				if !yield(b) {
					return
				}
				b = newBatch()
			}
			for _, e := range p.writes[from:to] {
				b.entries = append(b.entries, e)
				b.requests = append(b.requests, p.request(e, said))
			}
		}
		if len(b.entries) > 0 {
			yield(b)
		}
	}
}

func newBatch() *batch {
	return &batch{
		entries: make([]entry, 0, domain.MaxBatch), requests: make([]client.StockRequest, 0, domain.MaxBatch),
		done: make(chan struct{}),
	}
}

func (p *Plan) request(e entry, said terms) client.StockRequest {
	r := p.countRequest(e)
	said.applyTo(&r)
	keepOffSale(&r)
	if p.expectsExported(e) {
		r.ExpectedOnHand = new(e.exported)
	}
	return r
}

// countRequest is keyless, because a key costs the service a receipt, and a date does its job.
func (p *Plan) countRequest(e entry) client.StockRequest {
	r := client.StockRequest{SKU: e.sku, Location: p.location(e), Reason: p.options.Reason, Keyless: true}
	if e.isCounted() {
		r.OnHand, r.AsOf = new(e.count), p.asOf()
	}
	return r
}

func (p *Plan) writeBatches(ctx context.Context, batches iter.Seq[*batch], advance func(counts int)) error {
	var senders sync.WaitGroup
	defer senders.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var pending *batch
	for b := range batches {
		if p.terms.err != nil {
			return p.terms.err
		}
		senders.Go(func() { p.send(ctx, b) })
		due := b
		if len(p.writes) > longImport {
			due, pending = pending, b
		}
		if err := p.await(ctx, due, advance); err != nil {
			return err
		}
	}
	return cmp.Or(p.await(ctx, pending, advance), p.terms.err)
}

func (p *Plan) send(ctx context.Context, b *batch) {
	defer close(b.done)
	b.results, b.err = p.shop.service.SetStocks(ctx, b.requests)
	isInvalid := func(r client.StockResult) bool { return r.Refusal != nil && r.Refusal.Code == domain.InvalidRequest }
	if first := slices.IndexFunc(b.results, isInvalid); first >= 0 && b.err == nil {
		// The import's date may still be in the future for the instance that answered.
		time.Sleep(clockSlack)
		var again []client.StockResult
		again, b.err = p.shop.service.SetStocks(ctx, b.requests[first:])
		copy(b.results[first:], again)
	}
}

// await adds a batch's results to the summary once they arrive. The batch may be nil.
func (p *Plan) await(ctx context.Context, b *batch, advance func(counts int)) error {
	if b == nil {
		return nil
	}
	if <-b.done; b.err != nil {
		return b.err
	}
	var conflicts []conflict
	for i, result := range b.results {
		e := b.entries[i]
		switch refusal := result.Refusal; {
		case refusal == nil:
			level, _ := levelAt(result.Item, p.location(e))
			p.summary.addOutcome(e, result.Outcome, level.OnHand, !result.Item.Tracked)
		case refusal.Code == domain.StockChanged:
			level, _ := levelAt(refusal.Item, p.location(e))
			conflicts = append(conflicts, conflict{e, level.OnHand})
		default:
			return p.refused(e, refusal)
		}
	}
	advance(len(b.entries))
	return p.settle(ctx, conflicts)
}

func (p *Plan) refused(e entry, refusal *client.Refusal) error {
	return fmt.Errorf("row %d, SKU %s: %w", e.row, p.describe(e), refusal)
}
