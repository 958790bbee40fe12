package archivetest

import (
	"testing"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/ports"
)

// Carts is the tenant of [FillCarts].
const Carts domain.Tenant = "carts"

// FillCarts stocks 9 mugs. The order "cart" passes from a guest to ann, who is shipped its 2 mugs,
// and that shipment is voided. Last, the guest's erasure is asked for, and left undone.
func FillCarts(t testing.TB, store ports.Store) *Shop {
	s := &Shop{T: t, Store: store, Tenant: Carts}
	s.Stock("mug", 9, 0)
	var id domain.OrderID
	for _, customer := range []string{"guest", "ann"} {
		cart := domain.OrderRequest{ExternalRef: "cart", CustomerID: customer, Lines: []domain.Line{{SKU: "mug", Quantity: 2}}}
		id = s.Do(domain.HoldRequest{Cart: cart}.Command(s.Tenant)).Order.ID
	}
	s.Advance(id, domain.Pay, domain.Ship)
	s.Do(domain.VoidRequest{OrderID: id, ExpectedVersion: 4}.Command())
	s.Do(domain.Erase("guest"), nil)
	return s
}
