package kv

import "github.com/orderd/orderd/domain"

func kindPrefix(kind domain.Kind) string { return string(kind) + "/" }

func documentKey(key domain.DocumentKey) Key { return Key{Documents, kindPrefix(key.Kind) + key.Name} }

func documentScan(r domain.Range) Scan {
	span := Range{From: r.From, To: r.To, Reverse: r.Reverse, Limit: r.Limit}
	return Scan{Documents, span.under(kindPrefix(r.Kind))}
}

// newDocument copies the value, which is the caller's to keep and may be the engine's own.
func newDocument(key domain.DocumentKey, value []byte) domain.Document {
	return domain.Document{DocumentKey: key, Value: append([]byte(nil), value...)}
}

func newListing(r domain.Range, page []Entry) domain.Listing {
	listing := domain.Listing{Range: r}
	for _, entry := range page {
		key := domain.DocumentKey{Kind: r.Kind, Name: entry.Name[len(r.Kind)+1:]}
		listing.Documents = append(listing.Documents, newDocument(key, entry.Value))
	}
	return listing
}
