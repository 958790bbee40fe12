package contract_test

import (
	"slices"

	"github.com/orderd/orderd/domain"
)

// These faults lose a part of what format 2 adds, as an adapter would that was written for release 1 and claims more.
const (
	linesKept         fault = "AmendedLinesNotStored"
	stockKept         fault = "AmendmentLeavesStockAlone"
	talliesKept       fault = "AmendmentLeavesTalliesAlone"
	placedLost        fault = "FirstFingerprintLost"
	shipmentsLost     fault = "ShipmentsLost"
	returnsLost       fault = "ReturnsLost"
	allocationsLost   fault = "AllocationsLost"
	bundlesLost       fault = "ComponentsForgotten"
	backordersLost    fault = "BackorderLimitLost"
	eventLocationLost fault = "LocationsOfEventsLost"
	firstLevelOnly    fault = "OnlyTheFirstLevelWritten"
	documentsKept     fault = "RemovedDocumentsKept"
	checkpointsLost   fault = "CheckpointsLost"

	documentsApart fault = "DocumentsWrittenApart"
	reverseIgnored fault = "RangesOnlyGoUp"
	rangesCutShort fault = "RangesCutShort"
	lineJumped     fault = "FirstInLineOverlooked"
)

var losses = map[fault]func(*domain.Change){
	linesKept:       inRevisions(func(r *domain.Revision) { r.After.Lines = r.Before.Lines }),
	placedLost:      inOrders(func(o *domain.Order) { o.Placed = domain.Fingerprint{} }),
	shipmentsLost:   inOrders(func(o *domain.Order) { o.Shipments = nil }),
	returnsLost:     inOrders(func(o *domain.Order) { o.Returns = nil }),
	allocationsLost: inOrders(func(o *domain.Order) { o.Held = nil }),
	bundlesLost:     inOrders(func(o *domain.Order) { o.Bundles = nil }),
	stockKept:       inAmendments(func(c *domain.Change) { c.Items = nil }),
	talliesKept:     inAmendments(func(c *domain.Change) { c.Tallies = nil }),
	documentsKept:   func(c *domain.Change) { c.RemovedDocuments = nil },
	backordersLost: func(c *domain.Change) {
		c.Items = edited(c.Items, func(item *domain.Item) { item.BackorderLimit = 0 })
	},
	eventLocationLost: func(c *domain.Change) {
		c.Events = edited(c.Events, func(e *domain.Event) { e.Stock = edited(e.Stock, func(d *domain.Delta) { d.Location = "" }) })
	},
	firstLevelOnly: func(c *domain.Change) {
		c.Documents = slices.CompactFunc(slices.Clone(c.Documents), func(a, b domain.Document) bool {
			return a.Kind == domain.LevelKind && b.Kind == domain.LevelKind
		})
	},
	checkpointsLost: func(c *domain.Change) {
		c.Documents = slices.DeleteFunc(slices.Clone(c.Documents), func(d domain.Document) bool {
			return d.Kind == "moved"
		})
	},
}

// edited leaves the list itself alone, since the service answers from it.
func edited[T any](list []T, edit func(*T)) []T {
	list = slices.Clone(list)
	for i := range list {
		edit(&list[i])
	}
	return list
}

func inRevisions(edit func(*domain.Revision)) func(*domain.Change) {
	return func(c *domain.Change) { c.RevisedOrders = edited(c.RevisedOrders, edit) }
}

func inOrders(edit func(*domain.Order)) func(*domain.Change) {
	return func(c *domain.Change) {
		c.NewOrders = edited(c.NewOrders, edit)
		c.RevisedOrders = edited(c.RevisedOrders, func(r *domain.Revision) { edit(&r.After) })
	}
}

func inAmendments(edit func(*domain.Change)) func(*domain.Change) {
	return func(c *domain.Change) {
		if slices.ContainsFunc(c.Events, func(e domain.Event) bool { return e.Type == domain.OrderAmended }) {
			edit(c)
		}
	}
}

// misread is the answer to a range, with the store's fault.
func (s *faultyStore) misread(listing *domain.Listing) {
	switch {
	case s.fault == reverseIgnored && listing.Range.Reverse:
		slices.Reverse(listing.Documents)
	case s.fault == lineJumped && listing.Range.Kind == domain.ClaimKind && listing.Range.Limit == 1:
		listing.Documents = nil
	case s.fault == rangesCutShort:
		listing.Documents = listing.Documents[:min(len(listing.Documents), 100)]
	}
}
