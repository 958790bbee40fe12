package audit_test

import (
	"testing"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/index"
	"github.com/orderd/orderd/internal/testkit/archivetest"
	"github.com/orderd/orderd/internal/tools/audit"
)

func TestSpoiledCartsAndVoidsAreCaught(t *testing.T) {
	expectEachCaughtIn(t, archivetest.Carts, []spoiling{
		{"a lost handover", func(v *victim) { v.remove(v.blocks(index.Handovers)[0].DocumentKey) },
			audit.Indexes, `the index of former customers lists event 3 under "guest" 0 time(s)`},
		{"a lost void", func(v *victim) { v.order("cart").Shipments[0].VoidedAt = time.Time{} },
			audit.History, "order.shipment_voided, differ on the time"},
		{"a larger void", func(v *victim) { v.order("cart").Shipments[0].Lines[0].Quantity++ },
			audit.History, "order.shipment_voided, differ on the time or the units"},
		{"an order that was erased without its events", func(v *victim) { o := v.order("cart"); *o = *o.WithoutPerson() },
			audit.History, "name different customers"},
		{"a total below 0", func(v *victim) { v.order("cart").Charges = []domain.Charge{{Name: "coupon", Amount: -1}} },
			audit.Records, "at least 0"},
	})
}
