package client

// An Edit says what changed in an order. Both sides leave out what stayed, down to single lines, charges and keys of the metadata.
type Edit struct {
	From Contents `json:"from" doc:"What the order had, and no longer has."`
	To   Contents `json:"to" doc:"What it has in place of that."`
}

// Contents are one side of an [Edit].
type Contents struct {
	CustomerID  string            `json:"customer_id,omitzero" example:"c1"`
	Lines       []Line            `json:"lines,omitempty"`
	Charges     []Charge          `json:"charges,omitempty"`
	Currency    string            `json:"currency,omitzero" example:"EUR"`
	Locations   []string          `json:"locations,omitempty" example:"[\"default\"]"`
	Metadata    map[string]string `json:"metadata,omitempty" example:"{\"channel\":\"web\"}"`
	HoldSeconds int64             `json:"hold_seconds,omitzero" example:"900"`
	RiskLevel   int64             `json:"risk_level,omitzero" example:"1"`
}

// Terms are the new values of those of an item's terms that changed. The others are nil.
type Terms struct {
	LimitPerCustomer *int64  `json:"limit_per_customer,omitzero" example:"5"`
	BackorderLimit   *int64  `json:"backorder_limit,omitzero" example:"0"`
	Tracked          *bool   `json:"tracked,omitzero" example:"true"`
	Components       []Units `json:"components,omitzero"`
	SaleStartsAt     *string `json:"sale_starts_at,omitzero" example:"2026-03-01T09:00:00Z" doc:"An RFC 3339 time, or empty if it was cleared."`
	SaleEndsAt       *string `json:"sale_ends_at,omitzero" example:"2036-03-01T09:00:00Z" doc:"An RFC 3339 time, or empty if it was cleared."`
	Name             *string `json:"name,omitzero" example:"Blue mug"`
	WaitingLimit     *int64  `json:"waiting_limit,omitzero" example:"0"`
	LowStockAt       *int64  `json:"low_stock_at,omitzero" example:"0"`
}
