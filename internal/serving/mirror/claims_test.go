package mirror_test

import (
	"fmt"

	"github.com/orderd/orderd/domain"
)

// claimsQuery gives the units that wait, and those that are backordered.
const claimsQuery = `SELECT l.sku, 'waiting' AS state, SUM(l.quantity) AS units
FROM orderd_mirror_orders AS o,
     JSON_TABLE(o.order_lines, '$[*]' COLUMNS (
         sku VARCHAR(128) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin PATH '$.sku',
         quantity BIGINT PATH '$.quantity')) AS l
WHERE o.tenant = 'default' AND o.status = 'waiting' AND NOT o.lost
GROUP BY l.sku
UNION ALL
SELECT h.sku, 'backordered', SUM(h.backordered)
FROM orderd_mirror_orders AS o,
     JSON_TABLE(o.more, '$.held[*]' COLUMNS (
         sku VARCHAR(128) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin PATH '$.sku',
         backordered BIGINT PATH '$.backordered')) AS h
WHERE o.tenant = 'default' AND h.backordered > 0 AND NOT o.lost
GROUP BY h.sku`

// unpaidQuery counts a line once for its own SKU, and once for each component that the order remembers.
const unpaidQuery = `SELECT sku, SUM(quantity) AS units FROM (
    SELECT l.sku, l.quantity
    FROM orderd_mirror_orders AS o,
         JSON_TABLE(o.order_lines, '$[*]' COLUMNS (
             sku VARCHAR(128) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin PATH '$.sku',
             quantity BIGINT PATH '$.quantity')) AS l
    WHERE o.tenant = 'default' AND o.status IN ('created', 'paying') AND NOT o.lost
    UNION ALL
    SELECT c.sku, l.quantity * c.quantity
    FROM orderd_mirror_orders AS o,
         JSON_TABLE(o.order_lines, '$[*]' COLUMNS (
             sku VARCHAR(128) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin PATH '$.sku',
             quantity BIGINT PATH '$.quantity')) AS l,
         JSON_TABLE(o.more, '$.bundles[*]' COLUMNS (
             bundle VARCHAR(128) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin PATH '$.sku',
             NESTED PATH '$.components[*]' COLUMNS (
                 sku VARCHAR(128) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin PATH '$.sku',
                 quantity BIGINT PATH '$.quantity'))) AS c
    WHERE o.tenant = 'default' AND o.status IN ('created', 'paying') AND NOT o.lost AND c.bundle = l.sku
) AS drawn
GROUP BY sku`

// The row of an item leaves out its unpaid, backordered and waiting units.
func theOrdersTellWhatIsOwed(s *scene) {
	s.set(domain.StockRequest{SKU: "A", OnHand: new(int64(6)), BackorderLimit: new(int64(3)), WaitingLimit: new(int64(9))})
	s.stock("kit")
	s.set(domain.StockRequest{SKU: "kit", Components: &[]domain.Units{{SKU: "A", Quantity: 3}}})
	s.place("paid")
	s.advance(domain.Pay, "p", "paid")
	kits, waiter := request("kits"), request("waiter")
	kits.Lines[0].SKU = "kit"
	waiter.Lines[0].Quantity, waiter.WaitSeconds = 5, new(int64(3600))
	s.did(s.service.PlaceOrder(s.Context(), tenant, kits))
	s.did(s.service.PlaceOrder(s.Context(), tenant, waiter))
	s.start()
	s.awaitMirror()

	a, err := s.service.Stock(s.Context(), tenant, "A")
	s.must(err)
	s.expectRows([]string{claimsQuery, unpaidQuery},
		[]string{fmt.Sprint("A backordered ", a.Item.Backordered), fmt.Sprint("A waiting ", a.Item.Waiting)},
		[]string{fmt.Sprint("A ", a.Item.Unpaid), "kit 2"})
}
