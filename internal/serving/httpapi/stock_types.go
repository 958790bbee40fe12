package httpapi

import (
	"time"

	"github.com/orderd/orderd/client"
	"github.com/orderd/orderd/domain"
)

func newItem(s *domain.Stock) client.Item {
	i := &s.Item
	return client.Item{
		SKU: i.SKU, OnHand: i.OnHand, Reserved: i.Reserved, Available: s.Available, Shortfall: s.Shortfall,
		LimitPerCustomer: i.LimitPerCustomer, BackorderLimit: i.BackorderLimit, Tracked: !i.Untracked,
		Components: convertAll(s.Components, newUnits), SaleStartsAt: i.SaleStartsAt, SaleEndsAt: i.SaleEndsAt,
		Name: i.Name, Availability: s.Availability, Unpaid: i.Unpaid, Backordered: i.Backordered,
		Waiting: i.Waiting, WaitingLimit: i.WaitingLimit, LowStockAt: i.LowStockAt,
		Levels: convertAll(s.Levels, func(l domain.Level) client.Level {
			return client.Level{Location: l.Location, OnHand: l.OnHand, Reserved: l.Reserved, Available: s.Free(l)}
		}),
	}
}

func stockRequestOf(r *client.StockRequest, key, sku string) domain.StockRequest {
	request := domain.StockRequest{
		Key: key, SKU: sku, OnHand: r.OnHand, ExpectedOnHand: r.ExpectedOnHand, Location: r.Location, Reason: r.Reason,
		LimitPerCustomer: r.LimitPerCustomer, BackorderLimit: r.BackorderLimit, Tracked: r.Tracked,
		AsOf: unlessZero(r.AsOf), SaleStartsAt: r.SaleStartsAt, SaleEndsAt: r.SaleEndsAt,
		Name: r.Name, WaitingLimit: r.WaitingLimit, LowStockAt: r.LowStockAt,
	}
	if r.Components != nil {
		request.Components = new(convertAll(r.Components, unitsOf))
	}
	return request
}

type stockBatch struct {
	Items []entry[stockEntry] `json:"items" limit:"batch"`
}

// entryKeyLifetime is short because a feed sends a key for every SKU, every day.
const entryKeyLifetime = 24 * time.Hour

type stockEntry client.StockRequest

func (e *stockEntry) toDomain() (domain.StockRequest, error) {
	key, err := entryKey(e.IdempotencyKey)
	request := stockRequestOf((*client.StockRequest)(e), key, e.SKU)
	request.KeyLifetime = entryKeyLifetime
	return request, err
}

type stockResult struct {
	Status   int            `json:"status" example:"200" doc:"The status that the entry would have had on its own."`
	Outcome  domain.Outcome `json:"outcome,omitzero" words:"Outcome" example:"created"`
	Item     *client.Item   `json:"item,omitzero"`
	Error    *problem       `json:"error,omitzero"`
	Replayed *bool          `json:"replayed,omitempty" example:"false"`
}
