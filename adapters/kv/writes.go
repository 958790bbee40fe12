package kv

import (
	"bytes"
	"context"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/index"
	"github.com/orderd/orderd/internal/storage/record"
	"github.com/orderd/orderd/ports"
)

// A writeBuilder converts a change into writes. Their values are cut from one buffer, which spares an allocation for each.
type writeBuilder struct {
	writes  []Write
	buffer  bytes.Buffer
	guessed bool
	order   record.Order // the one being encoded, which would otherwise be allocated each time
	taken   int          // how much of the buffer earlier values are
}

// A readFunc reads one tenant.
type readFunc = func(context.Context, Query) (Reply, error)

// writesFor reads only to edit the blocks that orders or events share with others.
func writesFor(ctx context.Context, read readFunc, p ports.Proposal) ([]Write, error) {
	c := new(*p.Change)
	load := func(ctx context.Context, keys domain.Keys) (domain.Records, error) {
		found, _, err := loadBy(ctx, read, keys)
		return found, err
	}
	if err := index.KeepAll(ctx, load, c); err != nil {
		return nil, err
	}
	trims, err := trimEvents(ctx, read, c.RemovedEvents)
	if err != nil {
		return nil, err
	}
	revisions, err := reviseEvents(ctx, read, c.RevisedEvents)
	if err != nil {
		return nil, err
	}
	records := 3*(len(c.NewOrders)+len(c.RevisedOrders)+len(c.RemovedOrders)) +
		len(c.Items) + len(c.Tallies) + len(c.Receipts) + len(c.Documents) + len(c.RemovedDocuments) +
		len(c.Events)/maxBlockEvents + 3
	b := writeBuilder{writes: make([]Write, 0, records), guessed: p.Guessed}
	b.buffer.Grow(64*records + 128*len(c.Events))

	b.put(Key{Table: Versions}, encodeVersion(p.To))
	b.put(Key{Table: Feeds}, encoder{}.feed(c.Feed))
	b.orders(c)
	b.stock(c)
	b.receipts(c.Receipts)
	for _, key := range c.RemovedReceipts {
		b.delete(Key{Receipts, receiptName(key)})
	}
	b.events(c.Events)
	for _, document := range c.Documents {
		b.put(documentKey(document.DocumentKey), document.Value)
	}
	for _, key := range c.RemovedDocuments {
		b.delete(documentKey(key))
	}
	return append(append(b.writes, trims...), revisions...), nil
}

// take returns what was added to the buffer since the last call.
func (b *writeBuilder) take() []byte {
	end := b.buffer.Len()
	value := b.buffer.Bytes()[b.taken:end:end]
	b.taken = end
	return value
}

func (b *writeBuilder) put(key Key, value []byte) {
	b.writes = append(b.writes, Write{Key: key, Value: value})
}

func (b *writeBuilder) delete(key Key) { b.writes = append(b.writes, Write{Key: key, Delete: true}) }

func (b *writeBuilder) receipts(receipts []domain.Receipt) {
	for i := range receipts {
		r := &receipts[i]
		b.buffer.Write(encoder(b.buffer.AvailableBuffer()).receipt(r))
		key := Key{Receipts, receiptName(r.Key)}
		b.writes = append(b.writes, Write{Key: key, Value: b.take(), ExpiresAt: r.ExpiresAt, MustBeNew: b.guessed})
	}
}

func orderKey(o *domain.Order) Key { return Key{Orders, orderName(o.ID)} }

func (b *writeBuilder) orders(c *domain.Change) {
	for i := range c.NewOrders {
		b.putOrder(nil, &c.NewOrders[i])
	}
	for i := range c.RevisedOrders {
		b.putOrder(&c.RevisedOrders[i].Before, &c.RevisedOrders[i].After)
	}
	for i := range c.RemovedOrders {
		o := &c.RemovedOrders[i]
		b.delete(orderKey(o))
		b.delete(Key{OldBySeq, bySeq.name(o)})
		b.reindex(o, nil)
	}
}

func (b *writeBuilder) putOrder(before, after *domain.Order) {
	b.order = record.NewOrder(after)
	record.Append(&b.buffer, &b.order)
	b.writes = append(b.writes, Write{Key: orderKey(after), Value: b.take(), MustBeNew: b.guessed && before == nil})
	b.reindex(before, after)
}

func (b *writeBuilder) reindex(before, after *domain.Order) {
	for _, list := range [...]orderIndex{byCustomer, byExpiry} {
		var was, is string
		if before != nil {
			was = list.name(before)
		}
		if after != nil {
			is = list.name(after)
		}
		if was != is && was != "" {
			b.delete(Key{list.table, was})
		}
		if was != is && is != "" {
			b.put(Key{list.table, is}, nil)
		}
	}
}

func (b *writeBuilder) stock(c *domain.Change) {
	for i := range c.Items {
		appendItem(&b.buffer, &c.Items[i])
		b.put(Key{Items, c.Items[i].SKU}, b.take())
	}
	for _, sku := range c.RemovedSKUs {
		b.delete(Key{Items, sku})
	}
	for i := range c.Tallies {
		t := &c.Tallies[i]
		if t.Units == 0 {
			b.delete(Key{Tallies, tallyName(t.TallyKey)})
		} else {
			b.put(Key{Tallies, tallyName(t.TallyKey)}, encoder{}.tally(t))
		}
	}
}
