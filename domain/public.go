package domain

import (
	"crypto/subtle"
	"time"
)

// An Offer is what anyone may know of a SKU's stock. It tells no count that would show how much a shop sells.
type Offer struct {
	SKU          string
	Availability Availability
	LineOpen     bool
	Available    int64     // 0 unless the stock is low
	SaleStartsAt time.Time // zero unless the sale is upcoming
}

// Offer returns the public part of the stock.
func (s *Stock) Offer() Offer {
	offer := Offer{SKU: s.Item.SKU, Availability: s.Availability, LineOpen: s.LineOpen}
	switch s.Availability {
	case LowStock:
		offer.Available = s.Available
	case SaleUpcoming:
		offer.SaleStartsAt = s.SaleStartsAt
	}
	return offer
}

// Progress is what the holder of an order's token may know of the order.
type Progress struct {
	Status    Status
	Ahead     *int64 // as from [Ahead]
	ExpiresAt time.Time

	token string
}

// Progress returns the part of the order that its token shows.
func (o *Order) Progress(ahead *int64) Progress {
	return Progress{Status: o.Status, Ahead: ahead, ExpiresAt: o.ExpiresAt, token: o.Wait.Token.String()}
}

// IsShownTo reports whether the token is the order's. An order that never waited has none.
func (p *Progress) IsShownTo(token string) bool {
	return p.token != "" && subtle.ConstantTimeCompare([]byte(p.token), []byte(token)) == 1
}
