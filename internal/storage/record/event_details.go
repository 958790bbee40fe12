package record

import "github.com/orderd/orderd/domain"

// What an event changed. Each is the type of the same name in the domain.
type (
	edit struct {
		From contents `json:"from" cbor:"1,keyasint"`
		To   contents `json:"to" cbor:"2,keyasint"`
	}
	contents struct {
		CustomerID  string            `json:"customer_id,omitzero" cbor:"1,keyasint,omitempty"`
		Lines       []Line            `json:"lines,omitempty" cbor:"2,keyasint,omitempty"`
		Charges     []charge          `json:"charges,omitempty" cbor:"3,keyasint,omitempty"`
		Currency    string            `json:"currency,omitzero" cbor:"4,keyasint,omitempty"`
		Locations   []string          `json:"locations,omitempty" cbor:"5,keyasint,omitempty"`
		Metadata    map[string]string `json:"metadata,omitempty" cbor:"6,keyasint,omitempty"`
		HoldSeconds int64             `json:"hold_seconds,omitzero" cbor:"7,keyasint,omitempty"`
		RiskLevel   int64             `json:"risk_level,omitzero" cbor:"8,keyasint,omitempty"`
	}
	terms struct {
		LimitPerCustomer *int64   `json:"limit_per_customer,omitzero" cbor:"1,keyasint,omitzero"`
		BackorderLimit   *int64   `json:"backorder_limit,omitzero" cbor:"2,keyasint,omitzero"`
		Tracked          *bool    `json:"tracked,omitzero" cbor:"3,keyasint,omitzero"`
		Components       *[]units `json:"components,omitzero" cbor:"4,keyasint,omitzero"`
		SaleStartsAt     *Time    `json:"sale_starts_at,omitzero" cbor:"5,keyasint,omitzero"`
		SaleEndsAt       *Time    `json:"sale_ends_at,omitzero" cbor:"6,keyasint,omitzero"`
		Name             *string  `json:"name,omitzero" cbor:"7,keyasint,omitzero"`
		WaitingLimit     *int64   `json:"waiting_limit,omitzero" cbor:"8,keyasint,omitzero"`
		LowStockAt       *int64   `json:"low_stock_at,omitzero" cbor:"9,keyasint,omitzero"`
	}
)

func newEdit(e domain.Edit) edit   { return edit{From: newContents(e.From), To: newContents(e.To)} }
func (e edit) domain() domain.Edit { return domain.Edit{From: e.From.domain(), To: e.To.domain()} }

func newContents(c domain.Contents) contents {
	return contents{
		CustomerID: c.CustomerID, Lines: convert(c.Lines, newLine), Charges: convert(c.Charges, newCharge), Currency: c.Currency,
		Locations: c.Locations, Metadata: c.Metadata, HoldSeconds: c.HoldSeconds, RiskLevel: c.RiskLevel,
	}
}

func (c contents) domain() domain.Contents {
	return domain.Contents{
		CustomerID: c.CustomerID, Lines: convert(c.Lines, Line.domain), Charges: convert(c.Charges, charge.domain), Currency: c.Currency,
		Locations: c.Locations, Metadata: c.Metadata, HoldSeconds: c.HoldSeconds, RiskLevel: c.RiskLevel,
	}
}

// newTerms keeps a cleared list of components empty, since nil would be read back as a term that did not change.
func newTerms(t domain.Terms) terms {
	return terms{
		LimitPerCustomer: t.LimitPerCustomer, BackorderLimit: t.BackorderLimit, Tracked: t.Tracked,
		Name: t.Name, WaitingLimit: t.WaitingLimit, LowStockAt: t.LowStockAt,
		SaleStartsAt: optional(t.SaleStartsAt, NewTime), SaleEndsAt: optional(t.SaleEndsAt, NewTime),
		Components: optional(t.Components, func(all []domain.Units) []units {
			return append([]units{}, convert(all, newUnits)...)
		}),
	}
}

func (t terms) domain() domain.Terms {
	return domain.Terms{
		LimitPerCustomer: t.LimitPerCustomer, BackorderLimit: t.BackorderLimit, Tracked: t.Tracked,
		Name: t.Name, WaitingLimit: t.WaitingLimit, LowStockAt: t.LowStockAt,
		SaleStartsAt: optional(t.SaleStartsAt, Time.Time), SaleEndsAt: optional(t.SaleEndsAt, Time.Time),
		Components: optional(t.Components, func(all []units) []domain.Units {
			return append([]domain.Units{}, convert(all, units.domain)...)
		}),
	}
}
