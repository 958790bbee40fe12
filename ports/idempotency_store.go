package ports

import (
	"context"

	"github.com/orderd/orderd/domain"
)

// An IdempotencyStore keeps receipts until they lapse, by the store's own clock.
//
// Every [Store] is made into one above its adapter: a [StockLocker] writes receipts inside its commit, so a
// key is never "in progress". An adapter of this port alone is a replay cache, which stands in front of that.
// Both methods take up to 1,000 distinct keys.
type IdempotencyStore interface {
	// Lookup returns the receipts under the given keys that have not lapsed, in any order.
	Lookup(ctx context.Context, tenant domain.Tenant, keys ...domain.ReceiptKey) ([]domain.Receipt, error)

	// Save stores each receipt whose key is free, together with its expiry, and
	// returns how many it stored. A key is free if it has no receipt, or one that
	// has lapsed. Of several calls that race for a key, one stores its receipt.
	// A receipt that has already lapsed need not be stored.
	Save(ctx context.Context, tenant domain.Tenant, receipts ...domain.Receipt) (int, error)
}
