package kv

import (
	"cmp"
	"context"
	"slices"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/ports"
)

func loadBy(ctx context.Context, read readFunc, keys domain.Keys) (domain.Records, ports.Version, error) {
	reply, err := read(ctx, queryFor(keys))
	if err != nil {
		return domain.Records{}, ports.Version{}, err
	}
	return decodeReply(keys, reply)
}

// queryFor asks for the version, the feed and the named records. It keeps each
// table's keys together, so that an engine can read a table in one command.
func queryFor(want domain.Keys) Query {
	keys := append(make([]Key, 0, 2+want.Len()), Key{Table: Versions}, Key{Table: Feeds})
	for _, id := range want.Orders {
		keys = append(keys, Key{Orders, orderName(id)})
	}
	for _, sku := range want.SKUs {
		keys = append(keys, Key{Items, sku})
	}
	for _, tally := range want.Tallies {
		keys = append(keys, Key{Tallies, tallyName(tally)})
	}
	for _, receipt := range want.Receipts {
		keys = append(keys, Key{Receipts, receiptName(receipt)})
	}
	for _, document := range want.Documents {
		keys = append(keys, documentKey(document))
	}
	var scans []Scan
	for _, r := range want.Ranges {
		scans = append(scans, documentScan(r))
	}
	for _, run := range runsOf(want.Events) {
		scans = append(scans, run.scans()...)
	}
	return Query{Keys: keys, Scans: scans}
}

// decodeReply reads the reply to [queryFor].
func decodeReply(want domain.Keys, reply Reply) (domain.Records, ports.Version, error) {
	version, versionErr := decodeVersion(reply.Values[0])
	feed, feedErr := decodeFeed(reply.Values[1])
	if err := cmp.Or(versionErr, feedErr); err != nil {
		return domain.Records{}, ports.Version{}, err
	}
	d := &replyDecoder{values: reply.Values[2:]}
	found := domain.Records{Feed: feed}
	found.Orders = decodeNext(d, want.Orders, orderName, orderCodec)
	found.Items = decodeNext(d, want.SKUs, func(sku string) string { return sku }, itemCodec)
	found.Tallies = decodeNext(d, want.Tallies, tallyName, tallyCodec)
	found.Receipts = decodeNext(d, want.Receipts, receiptName, receiptCodec)
	for i, key := range want.Documents {
		if d.values[i] != nil {
			found.Documents = append(found.Documents, newDocument(key, d.values[i]))
		}
	}
	for i, r := range want.Ranges {
		found.Listings = append(found.Listings, newListing(r, reply.Pages[i]))
	}
	found.Events = decodeRuns(runsOf(want.Events), reply.Pages[len(want.Ranges):], &d.damage)
	return found, version, d.damage.Err()
}

// A replyDecoder goes through a reply's values.
type replyDecoder struct {
	values [][]byte
	damage domain.Damage
}

func decodeNext[K, T any](d *replyDecoder, keys []K, name func(K) string, c codec[T]) (records []T) {
	for i, key := range keys {
		if d.values[i] != nil {
			records = c.appendSound(slices.Grow(records, len(keys)-i), &d.damage, Entry{Name: name(key), Value: d.values[i]})
		}
	}
	d.values = d.values[len(keys):]
	return records
}

// storedVersion returns a tenant's version as it is stored, damaged or not, or nil if it has none.
func storedVersion(ctx context.Context, source Source, tenant domain.Tenant) ([]byte, error) {
	reply, err := source.Read(ctx, tenant, Query{Keys: []Key{{Table: Versions}}})
	if err != nil {
		return nil, err
	}
	return reply.Values[0], nil
}
