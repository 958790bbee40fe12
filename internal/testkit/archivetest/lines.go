package archivetest

import (
	"fmt"
	"testing"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/ports"
)

// Lines is the tenant of [FillLines].
const Lines domain.Tenant = "lines"

// FillLines has one seat, which the unpaid order "backorder" has been promised and another holds. The order "first" waits
// for a seat, and "drawn 0" to "drawn 4" are in the draw for a ticket, which takes one and goes on sale after a day.
func FillLines(t testing.TB, store ports.Store) *Shop {
	s := &Shop{T: t, Store: store, Tenant: Lines}
	one, many := new(int64(1)), new(int64(9))
	s.Do(domain.StockRequest{SKU: "seat", OnHand: one, BackorderLimit: one, WaitingLimit: many, LowStockAt: one}.Command())
	s.Do(domain.StockRequest{
		SKU: "ticket", Tracked: new(false), Components: &[]domain.Units{{SKU: "seat", Quantity: 1}},
		WaitingLimit: many, SaleStartsAt: new(Epoch.Add(24 * time.Hour)),
	}.Command())
	s.Advance(s.Place(Buy("sold", "ann", "seat", 1)), domain.Pay)
	s.Place(Buy("backorder", "bob", "seat", 1))
	join := func(ref, sku string) {
		r := Buy(ref, ref, sku, 1)
		r.WaitSeconds = new(int64(domain.MaxWaitSeconds))
		s.Place(r)
	}
	join("first", "seat")
	for i := range 5 {
		join(fmt.Sprint("drawn ", i), "ticket")
	}
	return s
}
