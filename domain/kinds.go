package domain

import (
	"errors"
	"slices"
	"time"
)

// The kinds whose documents are a shop's own data. Their values are JSON. A
// store also holds kinds that are derived from other records, such as indexes.
const (
	LocationsKind  Kind = "locations"  // one document without a name: a list of [Location]
	LevelKind      Kind = "level"      // a [Level] of an item that is Located
	ComponentsKind Kind = "components" // a [Bundle]
	ErasureKind    Kind = "erasure"    // an [Erasure] that is not finished
	ClaimKind      Kind = "claim"      // a [Claim]
	LineKind       Kind = "line"       // a [WaitingLine]
	AwaitedKind    Kind = "awaited"    // an [Awaited]
	ReviewKind     Kind = "review"     // a [Review]
	ListingKind    Kind = "listing"    // one document without a name, which [Unlisted] reads
)

// A shelf declares a kind of document, and is a ledger's copy of those documents. Its zero value is empty.
type shelf interface {
	kind() Kind
	// fill takes a document that was asked for by its key, and fillRange the answer to a range.
	fill(Document) error
	fillRange(Listing) error
	// write adds what has changed.
	write(*Change)
	// forget drops the documents, and remembers that they were asked for.
	forget()
}

// An ownShelf holds a shop's own data. That is all it takes for its kind to be dumped, restored and checked by an audit.
type ownShelf interface {
	shelf
	// check returns an error unless orderd could have written the document.
	check(Document) error
}

// A timedShelf holds documents that need attention at some time.
type timedShelf interface {
	shelf
	deadline(Document) time.Time
}

// shelves are all the kinds that the rules read and write.
type shelves struct {
	checkpoints checkpointShelf
	voidNotes   voidNoteShelf
	erasures    documents[Erasure]
	levels      levelShelf
	bundles     documents[Bundle]
	directory   locationShelf
	claims      claimShelf
	lines       lineShelf
	awaited     documents[Awaited]
	reviews     reviewShelf
	listing     listingShelf
}

func (s *shelves) allShelves() []shelf {
	return []shelf{
		&s.checkpoints, &s.voidNotes, &s.erasures, &s.levels, &s.bundles, &s.directory,
		&s.claims, &s.lines, &s.awaited, &s.reviews, &s.listing,
	}
}

// needShelves asks for the documents that any command may read.
func (s *shelves) needShelves(missing *Keys) {
	s.directory.need(missing)
	s.listing.need(ListingKey.Name, missing)
}

// shelfOf returns nil for a kind that is not the domain's.
func (s *shelves) shelfOf(kind Kind) shelf {
	for _, candidate := range s.allShelves() {
		if candidate.kind() == kind {
			return candidate
		}
	}
	return nil
}

// declared answers for the kinds, and is never filled.
var declared shelves

// DocumentKinds returns the kinds of a shop's own data, in byte order.
func DocumentKinds() []Kind {
	var kinds []Kind
	for _, s := range declared.allShelves() {
		if _, own := s.(ownShelf); own {
			kinds = append(kinds, s.kind())
		}
	}
	slices.Sort(kinds)
	return kinds
}

// Check returns an error unless orderd could have written the document as one of [DocumentKinds].
func (d Document) Check() error {
	s, own := declared.shelfOf(d.Kind).(ownShelf)
	if !own {
		return errors.New("its kind is unknown")
	}
	return s.check(d)
}

// deadline returns the zero time for a document that never needs attention.
func (d Document) deadline() time.Time {
	if s, timed := declared.shelfOf(d.Kind).(timedShelf); timed {
		return s.deadline(d)
	}
	return time.Time{}
}
