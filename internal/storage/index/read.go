package index

import (
	"slices"

	"github.com/orderd/orderd/domain"
)

// Below returns the range that holds the term's newest entries whose numbers are below before: at least limit, if there are so many.
func (ix *Index) Below(term string, before uint64, limit int) domain.Range {
	to := blockPrefix(term, before)
	return domain.Range{Kind: ix.Kind, From: term + "\x00", To: string(to), Reverse: true, Limit: limit}
}

// Newest returns the entries in the answer to [Index.Below], by falling number, and no more than it asked for.
func (ix *Index) Newest(listing domain.Listing, before uint64) ([]Entry, error) {
	var entries []Entry
	for _, document := range listing.Documents {
		members, err := ix.Decode(document)
		if err != nil {
			return nil, err
		}
		for _, e := range slices.Backward(members) {
			if e.Seq < before {
				entries = append(entries, e)
			}
			if len(entries) == listing.Range.Limit {
				return entries, nil
			}
		}
	}
	return entries, nil
}

// Oldest returns the range that holds the term's oldest entries: at least limit, if there are so many.
func (ix *Index) Oldest(term string, limit int) domain.Range {
	return domain.Range{Kind: ix.Kind, From: term + "\x00", To: term + "\x01", Limit: limit}
}

// EventsAfter returns the range of [History] that holds an order's oldest events whose numbers are above after, one to a document.
func EventsAfter(id domain.OrderID, after uint64, limit int) domain.Range {
	term := string(id[:])
	return domain.Range{Kind: History.Kind, From: string(blockPrefix(term, after+1)), To: term + "\x01", Limit: limit}
}
