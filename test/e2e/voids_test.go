package e2e_test

import (
	"strconv"
	"testing"
	"time"
)

func TestVoidingAShipment(t *testing.T) {
	runStories(t, map[string]func(shop){
		"the order holds its units again":           theOrderHoldsItsUnitsAgain,
		"a voided parcel counts as not shipped":     aVoidedParcelCountsAsNotShipped,
		"a void invents no stock":                   aVoidInventsNoStock,
		"voids at an overdrawn level lose no stock": voidsAtAnOverdrawnLevelLoseNoStock,
		"a void lets no backorder ahead":            aVoidLetsNoBackorderAhead,
		"what cannot be voided":                     whatCannotBeVoided,
		"the advice after a hundred parcels":        theAdviceAfterAHundredParcels,
	})
}

func (o shopOrder) void(fields ...string) response {
	o.t.Helper()
	return o.do("void-shipment", append(fields, atVersion(o.read().Version))...)
}

func theOrderHoldsItsUnitsAgain(s shop) {
	s.open("north")
	s.stock("A@north=2")
	o := s.paid("A=2").take("ship")
	s.set("A", textField("sale_starts_at", fromNow(time.Hour))).want(200)
	o.do("void-shipment").invalid("expected_version")
	o.do("void-shipment", atVersion(2)).refused(409, "order_changed")
	o.do("void-shipment", atVersion(3), `"reason": "misprint"`).want(200, `"status":"paid"`, `"voided_at"`)
	o.equal("the repeat's mark", o.do("void-shipment", atVersion(3)).want(200).replayed(), "true")
	o.holds("A@north=2")
	s.has("A", "2/2/0")

	o.do("ship").refused(409, "order_changed", "expected_version")
	o.do("ship", atVersion(4)).want(200)
	o.do("void-shipment", atVersion(3)).refused(409, "order_changed")
	s.has("A", "0/0/0")
	o.history("created paid shipped shipment_voided shipped")
}

func aVoidedParcelCountsAsNotShipped(s shop) {
	s.stock("A=5")
	o := s.paid("A=3")
	o.parcel("p", "A=2").want(200)
	o.void(`"ref": "p"`).want(200)
	o.equal("the notice's mark", o.parcel("p", "A=2", `"tracking": "t"`).want(200).replayed(), "true")
	o.takeBack("r", "A=1", true).exceeds("quantity_exceeded", "A", 1, 0)
	o.amend("A=1").want(200)
	o.do("cancel", `"allow_paid": true`).want(200)
	s.has("A", "5/0/5")
}

func aVoidInventsNoStock(s shop) {
	s.stock("COUNTED=5 TAKEN=2 OWED=1")
	counted := s.paid("COUNTED=2").take("ship")
	s.stock("COUNTED=5")
	counted.void().want(200)
	s.has("COUNTED", "5/2/3")

	s.set("TAKEN", `"backorder_limit": 2`).want(200)
	first, second := s.paid("TAKEN=2"), s.paid("TAKEN=2")
	first.take("ship")
	second.parcel("p", "TAKEN=2", atLocation("default")).want(200)
	first.void().want(200)
	s.hasLevels("TAKEN", "default=0/2")

	s.set("OWED", `"backorder_limit": 2`).want(200)
	owed := s.paid("OWED=3")
	owed.parcel("p", "OWED=3", atLocation("default")).want(200)
	owed.void(`"ref": "p"`).want(200)
	s.hasLevels("OWED", "default=1/3")
	owed.holds("OWED@default=3(2 backordered)")
}

func voidsAtAnOverdrawnLevelLoseNoStock(s shop) {
	for sku, turns := range map[string][2]int{"FORWARDS": {0, 1}, "BACKWARDS": {1, 0}} {
		s.stock(sku + "=4")
		orders := []shopOrder{s.paid(sku + "=2"), s.paid(sku + "=2")}
		s.stock(sku + "=2")
		for _, o := range orders {
			o.take("ship")
		}
		orders[turns[0]].void().want(200)
		s.hasLevels(sku, "default=0/2")
		orders[turns[1]].void().want(200)
		s.hasLevels(sku, "default=2/4")
	}
}

func aVoidLetsNoBackorderAhead(s shop) {
	s.stock("A=2")
	s.set("A", `"backorder_limit": 4`).want(200)
	given, early, late := s.paid("A=2"), s.paid("A=2"), s.paid("A=2")
	early.parcel("p", "A=2", atLocation("default")).want(200)
	early.void(`"ref": "p"`).want(200)
	early.holds("A@default=2(2 backordered)")
	early.parcel("q", "A=2").refused(409, "insufficient_stock")
	given.take("ship")

	s.adjust("A", 2).want(200)
	late.parcel("p", "A=2").refused(409, "insufficient_stock")
	early.parcel("q", "A=2").want(200)
}

func whatCannotBeVoided(s shop) {
	s.stock("A=9 GONE=1")
	s.paid("A=1").void().refused(404, "not_found")
	s.paid("A=1").take("ship", "complete").void().refused(409, "invalid_transition")
	returned := s.paid("A=2").take("ship")
	returned.takeBack("r", "A=1", true).want(200)
	returned.void().exceeds("quantity_exceeded", "A", 2, 1)
	gone := s.paid("GONE=1").take("ship")
	s.remove("/v1/stock/GONE").want(204)
	gone.void().refused(422, "unknown_sku")
}

func theAdviceAfterAHundredParcels(s shop) {
	s.stock("A=100")
	s.set("A", `"backorder_limit": 1`).want(200)
	o := s.paid("A=101")
	for i := range 100 {
		o.parcel(strconv.Itoa(i), "A=1").want(200)
	}
	o.do("ship").refused(409, "insufficient_stock", "restock them, or amend")
	s.adjust("A", 1).want(200)
	o.take("ship").void().invalid("take a return")
}
