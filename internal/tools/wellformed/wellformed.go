// Package wellformed says whether orderd could have written a record, judged by
// that record alone. The limits are the domain's: a record is put back into the
// form of the request that made it, and the domain checks that.
package wellformed

import (
	"cmp"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/orderd/orderd/domain"
)

// Feed checks a feed's bounds.
func Feed(f domain.Feed) error {
	return require(f.Trimmed.Seq <= f.Last && f.Last < maxSeq, "the feed is trimmed past its end, or is impossibly long")
}

// Item checks an item.
func Item(i *domain.Item) error {
	request := domain.StockRequest{
		SKU: i.SKU, OnHand: &i.OnHand, LimitPerCustomer: &i.LimitPerCustomer, BackorderLimit: &i.BackorderLimit,
		Name: &i.Name, WaitingLimit: &i.WaitingLimit, LowStockAt: &i.LowStockAt,
	}
	_, err := request.Command()
	return cmp.Or(withoutCode(err), name("sku", i.SKU), seq("since", i.Since),
		require(i.Reserved >= 0 && i.UsedBy >= 0, "reserved or used_by is negative"),
		require(min(i.Unpaid, i.Backordered, i.UnpaidBackordered, i.Waiting, i.AwaitedBy) >= 0, "a count of claims is negative"),
		require(i.StockLevel == "" || slices.Contains(domain.StockLevels(), i.StockLevel), "the stock level is unknown"),
		require((i.LimitPerCustomer == 0) == (i.LimitSince == 0), "limit_per_customer and limit_since must be set together"),
		require(!i.HasComponents || i.UsedBy == 0, "a component cannot have components"),
		require(!i.Located || i.Moved == 0 && i.CountedAt.IsZero(), "moved and counted_at belong to a located item's levels"),
		optionalTimestamp("sale_starts_at", i.SaleStartsAt), optionalTimestamp("sale_ends_at", i.SaleEndsAt),
		optionalTimestamp("counted_at", i.CountedAt))
}

// Document checks a document of a shop's own data.
func Document(d domain.Document) error {
	return cmp.Or(withoutCode(d.Check()), require(jsontext.Value(d.Value).IsValid(), "its value is not one JSON value"))
}

// Tally checks a customer's count.
func Tally(t *domain.Tally) error {
	return cmp.Or(name("sku", t.SKU), name("customer_id", t.CustomerID), seq("limit_since", t.LimitSince),
		require(t.Units >= 1, "units must be at least 1"))
}

// Receipt checks a receipt.
func Receipt(r *domain.Receipt) error {
	return cmp.Or(optionalName("sku", r.SKU), optionalTimestamp("expires_at", r.ExpiresAt),
		require((r.OrderSeq == 0) != (r.SKU == ""), "a receipt must be about either an order or a SKU"))
}
