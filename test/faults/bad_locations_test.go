package faults_test

import (
	"net/http"
	"testing"
)

func ordering(slot int, u units, named ...location) request {
	r := request{Verb: place, Slot: slot, Units: u}
	copy(r.Locations[:], named)
	return r
}

// isHeld makes the call that places an order of one SKU, and shows where it is held.
func (r request) isHeld(sku int, all ...hold) call {
	a := created
	a.Contents = contents{Ordered: r.Units, Locations: r.Locations}
	copy(a.Contents.Held[sku][:], all)
	return r.gets(a)
}

// firstIs reads the first SKU, which starts with 3 in the west, 6 at home and 4 in the storeroom.
func firstIs(inWest, atHome, inStoreroom counts, available int64) call {
	return levelsAre(0, levels{west: inWest, home: atHome, storeroom: inStoreroom}, available)
}

// shows makes a write answer with the item that a read shows.
func (r request) shows(read call) call { return r.gets(read.Answer) }

func TestTheCheckerRejectsBadHistoriesOfLocations(t *testing.T) {
	var (
		four, eight = ordering(0, units{4}), ordering(0, units{8})
		pickup      = ordering(0, units{2}, storeroom)
		heldAtHome  = four.gets(created)
		move        = request{Verb: amend, Version: 1, Units: units{4}, Locations: namedLocations{storeroom}}
		moved       = move.gets(stands("created", 2))
		fromWest    = request{Verb: addShipment, Units: units{2}, At: west}.gets(stands("paid", 3))
		returned    = request{Verb: addReturn, Units: units{1}, Restock: true}.gets(stands("paid", 4))
		moveThree   = request{Verb: transfer, From: home, At: west, Delta: 3}
		movedThree  = firstIs(counts{6, 0}, counts{3, 0}, counts{4, 0}, 9)
	)
	historyPairs{
		"a hold put on one location alone": {
			inTurn(eight.isHeld(0, hold{west, 3, 0}, hold{home, 5, 0})),
			inTurn(eight.isHeld(0, hold{west, 8, 0}))},
		"an order split though one location had it all": {
			inTurn(four.isHeld(0, hold{home, 4, 0})),
			inTurn(four.isHeld(0, hold{west, 3, 0}, hold{home, 1, 0}))},
		"locations taken in byte order": {
			inTurn(ordering(0, units{2}).isHeld(0, hold{west, 2, 0})),
			inTurn(ordering(0, units{2}).isHeld(0, hold{home, 2, 0}))},
		"a sale from a location that does not sell": {
			inTurn(ordering(0, units{10}).gets(soldOut)),
			inTurn(ordering(0, units{10}).gets(created))},
		"a pickup held elsewhere": {
			inTurn(pickup.isHeld(0, hold{storeroom, 2, 0})),
			inTurn(pickup.isHeld(0, hold{west, 2, 0}))},
		"two groups of locations that each sold the shared units": {
			atOnce(ordering(0, units{9}, home, west).gets(created), ordering(1, units{4}, west, storeroom).gets(created)),
			atOnce(ordering(0, units{9}, home, west).gets(created), ordering(1, units{5}, west, storeroom).gets(created))},
		"an edit that named a location and moved nothing": {
			inTurn(heldAtHome, moved, firstIs(counts{3, 0}, counts{6, 0}, counts{4, 4}, 9)),
			inTurn(heldAtHome, moved, firstIs(counts{3, 0}, counts{6, 4}, counts{4, 0}, 5))},
		"a parcel taken from the hold, and not from where it left": {
			inTurn(heldAtHome, paid, fromWest, firstIs(counts{1, 0}, counts{6, 2}, counts{4, 0}, 5)),
			inTurn(heldAtHome, paid, fromWest, firstIs(counts{3, 0}, counts{4, 2}, counts{4, 0}, 5))},
		"a return put back at the wrong location": {
			inTurn(heldAtHome, paid, fromWest, returned, firstIs(counts{2, 0}, counts{6, 2}, counts{4, 0}, 6)),
			inTurn(heldAtHome, paid, fromWest, returned, firstIs(counts{1, 0}, counts{7, 2}, counts{4, 0}, 6))},
		"a transfer of reserved units": {
			inTurn(heldAtHome, moveThree.gets(soldOut)),
			inTurn(heldAtHome, moveThree.shows(firstIs(counts{6, 0}, counts{3, 4}, counts{4, 0}, 5)))},
		"half a transfer": {
			inTurn(moveThree.gets(unknown), movedThree),
			inTurn(moveThree.gets(unknown), firstIs(counts{3, 0}, counts{3, 0}, counts{4, 0}, 6))},
		"a transfer made twice": {
			inTurn(moveThree.shows(movedThree), moveThree.gets(movedThree.Answer.again())),
			inTurn(moveThree.shows(movedThree), moveThree.shows(firstIs(counts{9, 0}, counts{0, 0}, counts{4, 0}, 9)))},
	}.check(t, spreadLayout)
}

// The preorder starts with 1 in the west, 2 at home and 3 in the storeroom, and allows 4 backorders.
func TestTheCheckerRejectsBadHistoriesOfBackordersAndBundles(t *testing.T) {
	preorderIs := func(inWest, atHome counts, available int64) call {
		return levelsAre(preorder, levels{west: inWest, home: atHome, storeroom: {3, 0}}, available)
	}
	filled := func(slot int) call { return request{Verb: fill, Slot: slot}.gets(stands("", 2)) }
	var (
		five      = ordering(0, units{preorder: 5}).isHeld(preorder, hold{west, 3, 2}, hold{home, 2, 0})
		seven     = ordering(0, units{preorder: 7}).gets(created)
		lowered   = request{Verb: amend, Version: 1, Units: units{preorder: 3}}.gets(stands("created", 2))
		delivered = request{Verb: adjust, SKU: preorder, At: home, Delta: 1}.shows(preorderIs(counts{1, 5}, counts{3, 2}, 1))
		withdraw  = request{Verb: transfer, Slot: 1, SKU: preorder, From: home, At: storeroom, Delta: 1}
		withdrawn = answer{Status: http.StatusOK, Item: itemState{Levels: levels{west: {1, 5}, home: {2, 2}, storeroom: {4, 0}}}}
		twoMore   = ordering(1, units{preorder: 2}).gets(created)
		twoSets   = ordering(0, units{bundle: 2}).gets(created)
		shipped   = request{Verb: ship}.gets(stands("shipped", 3))
	)
	historyPairs{
		"a backorder beyond the limit": {
			atOnce(five, ordering(1, units{preorder: 2}).gets(created)),
			atOnce(five, ordering(1, units{preorder: 3}).gets(created))},
		"a backorder at a named location": {
			inTurn(ordering(0, units{preorder: 1}, west).gets(created)),
			inTurn(ordering(0, units{preorder: 2}, west).gets(created))},
		"a backorder shipped before it arrived": {
			inTurn(five, paid, shipped.Request.gets(refusal("insufficient_stock", paid.Answer.Order))),
			inTurn(five, paid, shipped)},
		"an edit that kept the backorder and gave up real units": {
			inTurn(five, lowered, preorderIs(counts{1, 1}, counts{2, 2}, 4)),
			inTurn(five, lowered, preorderIs(counts{1, 3}, counts{2, 0}, 4))},
		"a transfer that took owed units off sale": {
			inTurn(seven, delivered, filled(0), withdraw.gets(soldOut)),
			inTurn(seven, delivered, withdraw.gets(withdrawn))},
		"a fill of a later backorder": {
			inTurn(five, twoMore, delivered, filled(0)),
			inTurn(five, twoMore, delivered, filled(1))},
		"a new order that took the units of a backorder": {
			inTurn(seven, delivered, filled(0), ordering(1, units{preorder: 1}).isHeld(preorder, hold{west, 1, 1})),
			inTurn(seven, delivered, ordering(1, units{preorder: 1}).isHeld(preorder, hold{home, 1, 0}))},
		"a bundle that did not hold its component": {
			inTurn(twoSets, firstIs(counts{3, 0}, counts{6, 4}, counts{4, 0}, 5)),
			inTurn(twoSets, firstIs(counts{3, 0}, counts{6, 0}, counts{4, 0}, 9))},
		"a bundle that did not ship its component": {
			inTurn(twoSets, paid, shipped, firstIs(counts{3, 0}, counts{2, 0}, counts{4, 0}, 5)),
			inTurn(twoSets, paid, shipped, firstIs(counts{3, 0}, counts{6, 0}, counts{4, 0}, 9))},
		"a component sold alone and in a bundle": {
			atOnce(twoSets, ordering(1, units{5}).gets(created)),
			atOnce(twoSets, ordering(1, units{6}).gets(created))},
		"a bundle available without its component": {
			inTurn(ordering(0, units{8}).gets(created), levelsAre(bundle, levels{home: {3, 0}}, 0)),
			inTurn(ordering(0, units{8}).gets(created), levelsAre(bundle, levels{home: {3, 0}}, 3))},
	}.check(t, spreadLayout)
}
