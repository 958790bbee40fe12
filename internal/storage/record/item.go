package record

import "github.com/orderd/orderd/domain"

// An Item is a [domain.Item]. A key-value store has its SKU in the key.
type Item struct {
	SKU              string `json:"sku" cbor:"-"`
	OnHand           int64  `json:"on_hand" cbor:"1,keyasint"`
	Reserved         int64  `json:"reserved" cbor:"2,keyasint"`
	LimitPerCustomer int64  `json:"limit_per_customer,omitzero" cbor:"3,keyasint,omitempty"`
	LimitSince       uint64 `json:"limit_since,omitzero" cbor:"4,keyasint,omitempty"`
	Since            uint64 `json:"since" cbor:"5,keyasint"`
	TrimmedOnHand    int64  `json:"trimmed_on_hand,omitzero" cbor:"6,keyasint,omitempty"`
	TrimmedReserved  int64  `json:"trimmed_reserved,omitzero" cbor:"7,keyasint,omitempty"`
	ItemMore
}

// ItemMore is the fields of an item that have no column of their own in SQL.
type ItemMore struct {
	BackorderLimit int64  `json:"backorder_limit,omitzero" cbor:"8,keyasint,omitempty"`
	Untracked      bool   `json:"untracked,omitzero" cbor:"9,keyasint,omitempty"`
	SaleStartsAt   Time   `json:"sale_starts_at,omitzero" cbor:"10,keyasint,omitempty"`
	SaleEndsAt     Time   `json:"sale_ends_at,omitzero" cbor:"11,keyasint,omitempty"`
	HasComponents  bool   `json:"has_components,omitzero" cbor:"12,keyasint,omitempty"`
	UsedBy         int64  `json:"used_by,omitzero" cbor:"13,keyasint,omitempty"`
	Located        bool   `json:"located,omitzero" cbor:"14,keyasint,omitempty"`
	Moved          int64  `json:"moved,omitzero" cbor:"15,keyasint,omitempty"`
	CountedAt      Time   `json:"counted_at,omitzero" cbor:"16,keyasint,omitempty"`
	CountedAfter   uint64 `json:"counted_after,omitzero" cbor:"30,keyasint,omitempty"`
	Overdrawn      int64  `json:"overdrawn,omitzero" cbor:"31,keyasint,omitempty"`
	CountedLive    bool   `json:"counted_live,omitzero" cbor:"32,keyasint,omitempty"`
	Covered        string `json:"covered,omitzero" cbor:"33,keyasint,omitempty"`

	Unpaid            int64             `json:"unpaid,omitzero" cbor:"17,keyasint,omitempty"`
	Backordered       int64             `json:"backordered,omitzero" cbor:"18,keyasint,omitempty"`
	UnpaidBackordered int64             `json:"unpaid_backordered,omitzero" cbor:"19,keyasint,omitempty"`
	Name              string            `json:"name,omitzero" cbor:"20,keyasint,omitempty"`
	WaitingLimit      int64             `json:"waiting_limit,omitzero" cbor:"21,keyasint,omitempty"`
	Waiting           int64             `json:"waiting,omitzero" cbor:"22,keyasint,omitempty"`
	AwaitedBy         int64             `json:"awaited_by,omitzero" cbor:"23,keyasint,omitempty"`
	LowStockAt        int64             `json:"low_stock_at,omitzero" cbor:"24,keyasint,omitempty"`
	StockLevel        domain.StockLevel `json:"stock_level,omitzero" cbor:"25,keyasint,omitempty"`
}

// NewItem returns an item's stored form.
func NewItem(i *domain.Item) Item {
	return Item{
		SKU: i.SKU, OnHand: i.OnHand, Reserved: i.Reserved, LimitPerCustomer: i.LimitPerCustomer, LimitSince: i.LimitSince,
		Since: i.Since, TrimmedOnHand: i.Trimmed.OnHand, TrimmedReserved: i.Trimmed.Reserved,
		ItemMore: ItemMore{
			BackorderLimit: i.BackorderLimit, Untracked: i.Untracked,
			SaleStartsAt: NewTime(i.SaleStartsAt), SaleEndsAt: NewTime(i.SaleEndsAt),
			HasComponents: i.HasComponents, UsedBy: i.UsedBy,
			Located: i.Located, Moved: i.Moved, CountedAt: NewTime(i.CountedAt), CountedAfter: i.CountedAfter, CountedLive: i.CountedLive,
			Overdrawn: i.Overdrawn, Covered: string(i.Covered),
			Unpaid: i.Unpaid, Backordered: i.Backordered, UnpaidBackordered: i.UnpaidBackordered,
			Name: i.Name, WaitingLimit: i.WaitingLimit, Waiting: i.Waiting, AwaitedBy: i.AwaitedBy,
			LowStockAt: i.LowStockAt, StockLevel: i.StockLevel,
		},
	}
}

// Domain undoes [NewItem].
func (i *Item) Domain() domain.Item {
	return domain.Item{
		SKU: i.SKU, OnHand: i.OnHand, Reserved: i.Reserved, LimitPerCustomer: i.LimitPerCustomer, LimitSince: i.LimitSince,
		Since: i.Since, Trimmed: domain.Counts{OnHand: i.TrimmedOnHand, Reserved: i.TrimmedReserved},
		BackorderLimit: i.BackorderLimit, Untracked: i.Untracked,
		SaleStartsAt: i.SaleStartsAt.Time(), SaleEndsAt: i.SaleEndsAt.Time(),
		HasComponents: i.HasComponents, UsedBy: i.UsedBy,
		Located: i.Located, Moved: i.Moved, CountedAt: i.CountedAt.Time(), CountedAfter: i.CountedAfter, CountedLive: i.CountedLive,
		Overdrawn: i.Overdrawn, Covered: domain.Spans(i.Covered),
		Parts: domain.Parts{Unpaid: i.Unpaid, Backordered: i.Backordered, UnpaidBackordered: i.UnpaidBackordered},
		Name:  i.Name, WaitingLimit: i.WaitingLimit, Waiting: i.Waiting, AwaitedBy: i.AwaitedBy,
		LowStockAt: i.LowStockAt, StockLevel: i.StockLevel,
	}
}
