package stockfile

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strconv"
	"sync"

	"github.com/orderd/orderd/client"
	"github.com/orderd/orderd/domain"
)

// maxKeys bounds the idempotency keys of one import, because each costs the service a receipt for a day. A
// longer import takes about as long as a batch's retries, so only --as-of keeps it from undoing a shipment.
const maxKeys = 10_000

// A writer sends the entries of a plan to its service.
type writer struct {
	*Plan
	summary   *Summary
	keyPrefix string // tells this import's keys from those of any other
	keysUsed  int
	senders   sync.WaitGroup
}

// Import writes the sheet in batches, and tells advance how many more counts are
// done. After an error, the summary covers what is known to have been done.
func (p *Plan) Import(ctx context.Context, advance func(counts int)) (*Summary, error) {
	w := writer{Plan: p, summary: newSummary(p), keyPrefix: rand.Text() + "-"}
	err := p.createLocations(ctx)
	if err == nil {
		err = w.writeAll(ctx, advance)
	}
	if err != nil {
		err = fmt.Errorf("the import stopped after %d of %d %s, and is safe to run again: %w",
			w.summary.done(), p.sheet.Len(), p.sheet.Unit(), err)
	}
	return w.summary, err
}

func (p *Plan) createLocations(ctx context.Context) error {
	for _, id := range p.missing {
		if _, err := p.service.SetLocation(ctx, client.LocationRequest{ID: id}); err != nil {
			return fmt.Errorf("location %s: %w", quote(id), err)
		}
	}
	return nil
}

func (w *writer) writeAll(ctx context.Context, advance func(counts int)) error {
	ctx, cancel := context.WithCancel(ctx)
	defer w.senders.Wait()
	defer cancel()
	batches := slices.Collect(slices.Chunk(w.sheet.entries, domain.MaxBatch))
	var sent []*sentBatch
	for i, batch := range batches {
		for len(sent) < min(i+w.batchesAtOnce(), len(batches)) {
			sent = append(sent, w.send(ctx, batches[len(sent)], w.recountRequest))
		}
		// To the service a missing level counts 0, like one that has sold out. So each
		// row first expects its exported count, and the refusal tells the two apart.
		missing, err := w.await(sent[i])
		if err == nil && len(missing) > 0 {
			_, err = w.await(w.send(ctx, missing, w.createRequest))
		}
		if err != nil {
			return err
		}
		sent[i] = nil
		advance(len(batch))
	}
	return nil
}

// batchesAtOnce lets the service commit one batch while the answer to another is written and read. A short import gains
// nothing that way, and stops more exactly without. The levels of one SKU must arrive in order to be counted right.
func (w *writer) batchesAtOnce() int {
	if w.sheet.Len() <= maxKeys || w.sheet.layout.byLocation {
		return 1
	}
	return 2
}

func (w *writer) recountRequest(e entry) client.StockRequest {
	r := w.baseRequest(e)
	if w.expectsExported(e) {
		r.ExpectedOnHand = new(e.exported)
	} else {
		r.AsOf = w.sheet.options.AsOf
	}
	// If a reply is lost, the entry is sent again, and would undo what was shipped in between.
	// That cannot happen to a count that has its time, or to one that expects itself.
	if r.AsOf.IsZero() && e.count != e.exported {
		r.IdempotencyKey = w.newKey()
	}
	return r
}

func (w *writer) createRequest(e entry) client.StockRequest {
	r := w.baseRequest(e)
	r.ExpectedOnHand = new(int64(0))
	r.IdempotencyKey = w.newKey()
	return r
}

// baseRequest is keyless, because the import itself chooses the entries that are worth a key.
func (w *writer) baseRequest(e entry) client.StockRequest {
	return client.StockRequest{
		SKU: e.sku, Location: w.location(e), OnHand: new(e.count), Reason: w.sheet.options.Reason, Keyless: true,
	}
}

// newKey returns "" once the import has used its keys.
func (w *writer) newKey() string {
	if w.keysUsed == maxKeys {
		return ""
	}
	w.keysUsed++
	return w.keyPrefix + strconv.Itoa(w.keysUsed)
}

// A sentBatch is a batch on its way. Its results and error are set when done is closed.
type sentBatch struct {
	entries []entry
	done    chan struct{}
	results []client.StockResult
	err     error
}

func (w *writer) send(ctx context.Context, batch []entry, request func(entry) client.StockRequest) *sentBatch {
	requests := make([]client.StockRequest, len(batch))
	for i, e := range batch {
		requests[i] = request(e)
	}
	sent := &sentBatch{entries: batch, done: make(chan struct{})}
	w.senders.Go(func() {
		defer close(sent.done)
		sent.results, sent.err = w.service.SetStocks(ctx, requests)
	})
	return sent
}

// await adds a batch's results to the summary once they arrive.
// It returns the entries that were refused because their level does not exist.
func (w *writer) await(sent *sentBatch) (missing []entry, err error) {
	<-sent.done
	if sent.err != nil {
		return nil, sent.err
	}
	for i, result := range sent.results {
		e := sent.entries[i]
		refusal := result.Refusal
		if refusal == nil {
			w.summary.addOutcome(e, result.Outcome)
			continue
		}
		if refusal.Code != domain.StockChanged {
			return nil, fmt.Errorf("row %d, SKU %s: %w", e.row, w.describe(e), refusal)
		}
		onHand, stocked := countsOf(refusal.Item).at(w.location(e))
		if stocked {
			w.summary.addUnwritten(e, onHand)
		} else {
			missing = append(missing, e)
		}
	}
	return missing, nil
}
