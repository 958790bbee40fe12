package vendure_test

import (
	"fmt"
	"testing"

	"github.com/orderd/orderd/client"
)

func (s *shop) adjustInOrderd(t *testing.T, v variant, delta int64) {
	t.Helper()
	_, err := s.books.AdjustStock(t.Context(), client.AdjustmentRequest{SKU: v.sku(), Delta: delta})
	must(t, err)
}

func (s *shop) stockFollowsBothSides(t *testing.T) {
	v := s.stocked(t, 10)
	s.adjustInOrderd(t, v, -8)
	expect(t, "stock shown", s.shown(t, v).StockLevel, "LOW_STOCK")
	s.expectStock(t, v, 2, 0)

	s.update(t, v, `stockOnHand: 6, sku: "RENAMED"`)
	s.expectStock(t, v, 6, 0)
	item, err := s.books.Item(t.Context(), v.sku())
	must(t, err)
	expect(t, "name", item.Name, "Cup (RENAMED)")

	_, err = s.admin.send(`mutation { updateProductVariants(input: [{id: %q, stockOnHand: 99}, {id: "999999"}]) { id } }`, v)
	expectError(t, err) // The second variant rolls the first one's edit back.
	s.update(t, v, "stockOnHand: 7")
	s.expectStock(t, v, 7, 0)

	s.adjustInOrderd(t, v, 1e11)
	await(t, 1e9, func() int64 {
		return s.admin.do(t, `{ productVariant(id: %q) { stockLevels { stockOnHand } } }`, v).StockLevels[0].StockOnHand
	})
}

func (s *shop) termsFollow(t *testing.T) {
	backordered := s.create(t, "stockOnHand: 1, useGlobalOutOfStockThreshold: false, outOfStockThreshold: -2")
	s.expectStock(t, backordered, 1, 0)
	s.buy(t, backordered, 2)
	expect(t, "stock shown", s.shown(t, backordered).StockLevel, "LOW_STOCK")
	s.buy(t, backordered, 1)
	expect(t, "stock shown", s.shown(t, backordered).StockLevel, "OUT_OF_STOCK")

	untracked := s.create(t, "trackInventory: FALSE")
	s.expectStock(t, untracked, 0, 0)
	s.awaitTasks(t, "subject = $1", untracked)
	must(t, s.books.RemoveItem(t.Context(), untracked.sku())) // As if it had been imported, which makes no event.
	b := s.buy(t, untracked, 50)
	accepted(t, s.fulfil(t, b, 50))
	s.expectStatus(t, b, "shipped")
}

func (s *shop) expectLevels(t *testing.T, v variant, want string) {
	t.Helper()
	await(t, want, func() (levels string) {
		item, _ := s.books.Item(t.Context(), v.sku()) // It has no levels until it exists.
		for _, level := range item.Levels {
			levels += fmt.Sprintf("[%s %d/%d]", level.Location, level.Reserved, level.OnHand)
		}
		return levels
	})
}

func (s *shop) locationsMap(t *testing.T) {
	north := s.admin.do(t, `mutation { createStockLocation(input: {name: "North"}) { id } }`).ID
	v := s.create(t, fmt.Sprintf(`stockLevels: [{stockLocationId: "1", stockOnHand: 2}, {stockLocationId: %q, stockOnHand: 5}]`, north))
	s.expectLevels(t, v, "[location-1 0/2][location-2 0/5]")

	s.buy(t, v, 3)
	s.expectLevels(t, v, "[location-1 0/2][location-2 3/5]")
	var allocated string
	const where = `SELECT string_agg("stockLocationId"::text, ',') FROM stock_movement WHERE type = 'ALLOCATION' AND "productVariantId" = $1`
	must(t, s.postgres.DB.QueryRow(where, v).Scan(&allocated))
	expect(t, "where Vendure allocated", allocated, north)

	visitor := s.visitor()
	visitor.channel = s.channelOf(t, north, v)
	tooMany := visitor.try(t, `mutation { addItemToOrder(productVariantId: %q, quantity: 3) { %s } }`, v, refusals)
	expect(t, "refusal", tooMany.refusal(), "INSUFFICIENT_STOCK_ERROR")
	visitor.token = ""
	b := fill(t, visitor, v, 1)
	b.do(t, checkOut)
	s.expectLevels(t, v, "[location-1 0/2][location-2 4/5]")
	s.lapse(t, b)
	s.expectReopened(t, b)

	s.expectStock(t, v, 7, 3)
	s.admin.do(t, `mutation { deleteStockLocation(input: {id: %q, transferToLocationId: "1"}) { message } }`, north)
	s.expectLevels(t, v, "[location-1 0/7][location-2 3/0]")
	item, err := s.books.Item(t.Context(), v.sku())
	must(t, err)
	expect(t, "available", item.Available, 4)
}

// channelOf makes a channel that sells a variant from one location, and returns its token.
func (s *shop) channelOf(t *testing.T, location string, v variant) string {
	channel := s.admin.do(t, `mutation { createChannel(input: {code: "north", token: "north", defaultLanguageCode: en,
		defaultCurrencyCode: EUR, pricesIncludeTax: false, defaultShippingZoneId: "1", defaultTaxZoneId: "1"}) {
		... on Channel { id token } %s } }`, refusals)
	s.admin.do(t, `mutation { login(username: "superadmin", password: "superadmin") { %s } }`, refusals)
	s.admin.do(t, `mutation { assignStockLocationsToChannel(input: {channelId: %q, stockLocationIds: [%q]}) { id } }`, channel.ID, location)
	s.admin.do(t, `mutation { assignProductVariantsToChannel(input: {channelId: %q, productVariantIds: [%q]}) { id } }`, channel.ID, v)
	s.admin.do(t, `mutation { assignShippingMethodsToChannel(input: {channelId: %q, shippingMethodIds: ["1"]}) { id } }`, channel.ID)
	return channel.Token
}
