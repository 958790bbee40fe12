package kv

import (
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/guard"
)

// A batch turns a change into writes. Their values are cut from one buffer, which spares an allocation for each.
type batch struct {
	writes []Write
	buffer encoder
}

func writesFor(version guard.Version, c *domain.Change) []Write {
	records := 4*(len(c.NewOrders)+len(c.RevisedOrders)+len(c.RemovedOrders)) +
		len(c.Items) + len(c.Tallies) + len(c.Receipts) + len(c.Events) + len(c.RemovedEvents) + 2
	b := batch{writes: make([]Write, 0, records), buffer: make(encoder, 0, 40*records)}

	b.writes = append(b.writes, Write{Key: Key{Table: Versions}, Value: encodeVersion(version)})
	b.put(Feeds, "", b.buffer.feed(c.Feed))
	b.orders(c)
	b.stock(c)
	for i := range c.Receipts {
		r := &c.Receipts[i]
		b.put(Receipts, string(r.Key[:]), b.buffer.receipt(r))
		b.writes[len(b.writes)-1].ExpiresAt = r.ExpiresAt
	}
	for i := range c.Events {
		b.put(Events, seqName(c.Events[i].Seq), b.buffer.event(&c.Events[i]))
	}
	for _, seq := range c.RemovedEvents {
		b.delete(Events, seqName(seq))
	}
	return b.writes
}

// put takes the buffer with the value appended to it.
func (b *batch) put(table Table, name string, grown encoder) {
	b.writes = append(b.writes, Write{Key: Key{table, name}, Value: grown[len(b.buffer):len(grown):len(grown)]})
	b.buffer = grown
}

func (b *batch) delete(table Table, name string) {
	b.writes = append(b.writes, Write{Key: Key{table, name}, Delete: true})
}

func (b *batch) orders(c *domain.Change) {
	for i := range c.NewOrders {
		o := &c.NewOrders[i]
		b.put(Orders, string(o.ID[:]), b.buffer.order(o))
		b.reindex(nil, o)
	}
	for i := range c.RevisedOrders {
		r := &c.RevisedOrders[i]
		b.put(Orders, string(r.After.ID[:]), b.buffer.order(&r.After))
		b.reindex(&r.Before, &r.After)
	}
	for i := range c.RemovedOrders {
		o := &c.RemovedOrders[i]
		b.delete(Orders, string(o.ID[:]))
		b.reindex(o, nil)
	}
}

func (b *batch) reindex(before, after *domain.Order) {
	for _, index := range indexes {
		var was, is string
		if before != nil {
			was = index.name(before)
		}
		if after != nil {
			is = index.name(after)
		}
		if was != is && was != "" {
			b.delete(index.table, was)
		}
		if was != is && is != "" {
			b.put(index.table, is, b.buffer)
		}
	}
}

func (b *batch) stock(c *domain.Change) {
	for i := range c.Items {
		b.put(Items, c.Items[i].SKU, b.buffer.item(&c.Items[i]))
	}
	for _, sku := range c.RemovedSKUs {
		b.delete(Items, sku)
	}
	for i := range c.Tallies {
		if t := &c.Tallies[i]; t.Units == 0 {
			b.delete(Tallies, tallyName(t.TallyKey))
		} else {
			b.put(Tallies, tallyName(t.TallyKey), b.buffer.tally(t))
		}
	}
}
