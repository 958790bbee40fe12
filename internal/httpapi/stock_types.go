package httpapi

import "github.com/orderd/orderd/domain"

type item struct {
	SKU              string `json:"sku" example:"MUG-01"`
	OnHand           int64  `json:"on_hand" example:"10"`
	Reserved         int64  `json:"reserved" example:"2" doc:"The units in created, paying and paid orders."`
	Available        int64  `json:"available" example:"8" doc:"max(0, on_hand - reserved)"`
	Shortfall        int64  `json:"shortfall" example:"0" doc:"max(0, reserved - on_hand)"`
	LimitPerCustomer int64  `json:"limit_per_customer" example:"0" doc:"0 means no limit."`
}

func newItem(i *domain.Item) item {
	return item{SKU: i.SKU, OnHand: i.OnHand, Reserved: i.Reserved, Available: i.Available(), Shortfall: i.Shortfall(), LimitPerCustomer: i.LimitPerCustomer}
}

// StockRequest is the body that sets an item. It is exported because huma describes no other embedded struct.
type StockRequest struct {
	OnHand           *int64 `json:"on_hand,omitempty" minimum:"0" maximum:"1000000000000" example:"10" doc:"Required for a new item. A count below reserved is accepted, and stops sales."`
	ExpectedOnHand   *int64 `json:"expected_on_hand,omitempty" example:"0" minimum:"0" maximum:"1000000000000" doc:"Refuse unless this is the present count. An item that does not exist counts 0."`
	LimitPerCustomer *int64 `json:"limit_per_customer,omitempty" example:"2" minimum:"0" maximum:"1000000000000" doc:"The most units that one customer may order, over all orders. 0 lifts the limit and forgets the counts."`
}

func (r *StockRequest) toDomain(key, sku string) domain.StockRequest {
	return domain.StockRequest{Key: key, SKU: sku, OnHand: r.OnHand, ExpectedOnHand: r.ExpectedOnHand, LimitPerCustomer: r.LimitPerCustomer}
}

type adjustmentRequest struct {
	Delta  *int64 `json:"delta" nullable:"false" minimum:"-1000000000000" maximum:"1000000000000" example:"-2"`
	Reason string `json:"reason,omitempty" maxLength:"1024" example:"damaged" doc:"Kept in the event."`
}

type stockBatch struct {
	Items list[entry[stockEntry]] `json:"items" maxItems:"1000" nullable:"false"`
}

type stockEntry struct {
	SKU string `json:"sku" minLength:"1" maxLength:"128" example:"MUG-01"`
	StockRequest
}

type stockResult struct {
	Status  int            `json:"status" example:"200" doc:"The status that the entry would have had on its own."`
	Outcome domain.Outcome `json:"outcome,omitzero" example:"created" enum:"created,changed,unchanged"`
	Item    *item          `json:"item,omitzero"`
	Error   *problem       `json:"error,omitzero"`
}
