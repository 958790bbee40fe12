package faults_test

import (
	"fmt"
)

// levelsMatchOrders compares each level's reserved units with the allocations, and each item with its levels.
func (b books) levelsMatchOrders() error {
	held := map[string][locationCount]int64{}
	for _, o := range b.Orders {
		for _, a := range o.Allocations {
			byLocation := held[a.SKU]
			byLocation[a.At] += a.Quantity
			held[a.SKU] = byLocation
		}
	}
	for _, it := range b.Items {
		var sum counts
		for at, level := range it.state().Levels {
			want := held[it.SKU][at]
			if level.Reserved != want {
				return fmt.Errorf("%s has %d reserved at %v, and its orders hold %d", it.SKU, level.Reserved, location(at), want)
			}
			sum = sum.plus(level)
		}
		if it.counts != sum {
			return fmt.Errorf("%s stands at %+v, and its levels add up to %+v", it.SKU, it.counts, sum)
		}
	}
	return nil
}

// levelsMatchEvents replays the feed, and checks each event against the rules of selling.
func (b books) levelsMatchEvents() error {
	backorderLimits := map[string]int64{}
	for _, it := range b.Items {
		backorderLimits[it.SKU] = it.BackorderLimit
	}
	stock := map[string]modelItem{}
	for _, e := range b.Events {
		for sku, change := range e.changes() {
			before := modelItem{levels: stock[sku].levels, backorderLimit: backorderLimits[sku]}
			after := before
			for at := range change {
				after.levels[at] = before.levels[at].plus(change[at])
			}
			if breach := breachOf(e, before, after); breach != "" {
				return fmt.Errorf("event %s %s: %s goes from %+v to %+v", e.ID, breach, sku, before, after)
			}
			stock[sku] = after
		}
	}
	for _, it := range b.Items {
		if it.state().Levels != stock[it.SKU].levels {
			return fmt.Errorf("%s stands at %+v, and its events add up to %+v", it.SKU, it.Levels, stock[it.SKU].levels)
		}
	}
	if len(stock) != len(b.Items) {
		return fmt.Errorf("the events name %d SKUs, and %d are listed", len(stock), len(b.Items))
	}
	return nil
}

func (e event) changes() map[string]levels {
	bySKU := map[string]levels{}
	for _, d := range e.Stock {
		change := bySKU[d.SKU]
		change[d.At] = change[d.At].plus(counts{d.OnHand, d.Reserved})
		bySKU[d.SKU] = change
	}
	return bySKU
}

// breachOf says which rule an event breaks for one SKU, or returns "".
func breachOf(e event, before, after modelItem) string {
	if e.Type == "order.shipment_voided" && after.leftToSell() <= before.leftToSell() {
		return "" // Its units were sold before, so it may hold more than there are.
	}
	transfers := e.Type == "stock.transferred"
	enoughElsewhere := after.leftToSell() >= after.backorderLimit
	// Backorders leave units free where they are held only while those must make up for others.
	missingElsewhere := before.notGiven(home) < 0 || before.notGiven(storeroom) < 0
	var holdsMore bool
	var gained int64
	for at, level := range after.levels {
		earlier, overdrawn := before.levels[at], level.Reserved > level.OnHand
		mayHaveFreeUnits := location(at) == backorderedAt && missingElsewhere
		switch {
		case level.OnHand < 0 || level.Reserved < 0:
			return "takes a level below 0"
		case overdrawn && level.Reserved > earlier.Reserved && (enoughElsewhere && !mayHaveFreeUnits || !location(at).sells()):
			return "holds units where there are none"
		case overdrawn && transfers && level.OnHand < earlier.OnHand && !mayHaveFreeUnits:
			return "transfers reserved units"
		}
		holdsMore = holdsMore || level.Reserved > earlier.Reserved
		gained += level.OnHand - earlier.OnHand
	}
	switch {
	case e.Type == "order.shipment_voided":
		return "puts units on sale in a void"
	case transfers && gained != 0:
		return "gains or loses units in a transfer"
	case (holdsMore || transfers) && after.leftToSell() < min(0, before.leftToSell()):
		return "oversells"
	}
	return ""
}
