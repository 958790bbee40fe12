package dump

import (
	"context"
	"errors"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/agenda"
	"github.com/orderd/orderd/internal/storage/commit"
	"github.com/orderd/orderd/internal/storage/index"
)

const (
	// maxBatchRecords is within what a store takes in one Load or Save.
	maxBatchRecords = 1000

	// maxBatchText bounds the lines of one commit. With its key and a store's own
	// indexes, a record takes up to four times the bytes of its line. A longer
	// line is committed alone, and fits because it was part of one commit before.
	maxBatchText = domain.MaxChangeSize / 4

	commitTimeout = time.Minute
)

var (
	errRepeated    = errors.New("the dump is damaged: it holds a record twice")
	errOtherWriter = errors.New("something else is writing to the store, " +
		"and another restore here would erase what it has acknowledged: restore into a new --namespace")
)

// A batch gathers one tenant's records into commits.
type batch struct {
	store  *commit.Store
	tenant domain.Tenant
	stored domain.Feed // as the last commit left it

	change    domain.Change
	receipts  []domain.Receipt
	records   int // in change and receipts
	textBytes int // of those records' lines

	access pendingAccess
	closed agenda.Closure // what the tenant must be closed for, if anything
}

func (b *batch) add(ctx context.Context, l *line, length int) error {
	if l.Tenant != nil || b.records == maxBatchRecords || b.textBytes+length > maxBatchText {
		if err := b.flush(ctx); err != nil {
			return err
		}
	}
	if l.Annex != nil || l.Key != nil {
		return b.access.add(b.tenant, l)
	}
	b.records++
	b.textBytes += length
	c := &b.change
	switch {
	case l.Tenant != nil:
		return b.beginTenant(ctx, l.Tenant)
	case l.Item != nil:
		c.Items = append(c.Items, l.Item.Domain())
	case l.Document != nil:
		c.Documents = append(c.Documents, l.Document.Domain())
	case l.Order != nil:
		c.NewOrders = append(c.NewOrders, l.Order.Domain())
	case l.Tally != nil:
		c.Tallies = append(c.Tallies, l.Tally.Domain())
	case l.Receipt != nil:
		b.receipts = append(b.receipts, l.Receipt.Domain())
	default:
		c.Events = append(c.Events, l.Event.Domain())
		c.Feed.Last = l.Event.Seq
	}
	return nil
}

// beginTenant leaves all indexing for the end, when records can be taken in the order of their numbers.
func (b *batch) beginTenant(ctx context.Context, t *tenant) error {
	feed := t.feed()
	b.tenant = domain.Tenant(t.Name)
	b.stored = domain.Feed{}
	b.change.Feed = domain.Feed{Trimmed: feed.Trimmed, Last: feed.Trimmed.Seq}
	b.change.Documents = []domain.Document{index.State{Unindexed: feed.Last}.Document()}
	return b.flush(ctx)
}

func (b *batch) flush(ctx context.Context) error {
	if b.records == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, commitTimeout)
	defer cancel()
	if err := b.commit(ctx); err != nil {
		return err
	}
	if err := b.saveReceipts(ctx); err != nil {
		return err
	}
	b.stored = b.change.Feed
	b.change = domain.Change{Feed: b.stored}
	b.receipts = nil
	b.records = 0
	b.textBytes = 0
	return nil
}

// commit first reads what it is about to create, because a store may take a change's word that its records are new.
func (b *batch) commit(ctx context.Context) error {
	if len(b.receipts) == b.records {
		return nil
	}
	keys := domain.Keys{
		Orders:  keysOf(b.change.NewOrders, func(o domain.Order) domain.OrderID { return o.ID }),
		Tallies: keysOf(b.change.Tallies, func(t domain.Tally) domain.TallyKey { return t.TallyKey }),
	}
	if b.closed != "" {
		keys.Documents = agenda.StateKeys().Documents
	}
	if hasRepeats(keys.Orders) || hasRepeats(keys.Tallies) {
		return errRepeated
	}
	return b.store.Maintain(ctx, b.tenant, func(ctx context.Context, load commit.Load) (domain.Change, error) {
		found, err := load(ctx, keys)
		switch {
		case err != nil:
			return domain.Change{}, err
		case found.Feed != b.stored, agenda.ClosureIn(found) != b.closed:
			return domain.Change{}, errOtherWriter
		case len(found.Orders)+len(found.Tallies) > 0:
			return domain.Change{}, errRepeated
		}
		return b.change, nil
	})
}

// saveReceipts does not count those stored, since some may have lapsed after the dump was taken.
func (b *batch) saveReceipts(ctx context.Context) error {
	if len(b.receipts) == 0 {
		return nil
	}
	if hasRepeats(keysOf(b.receipts, func(r domain.Receipt) domain.ReceiptKey { return r.Key })) {
		return errRepeated
	}
	_, err := b.store.Save(ctx, b.tenant, b.receipts...)
	return err
}

func keysOf[Record, Key any](records []Record, keyOf func(Record) Key) []Key {
	var keys []Key
	for _, r := range records {
		keys = append(keys, keyOf(r))
	}
	return keys
}

func hasRepeats[K comparable](keys []K) bool {
	distinct := make(map[K]struct{}, len(keys))
	for _, key := range keys {
		distinct[key] = struct{}{}
	}
	return len(distinct) < len(keys)
}
