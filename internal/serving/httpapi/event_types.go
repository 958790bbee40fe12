package httpapi

import (
	"time"

	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/client"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/feed"
)

func newMovement(m *app.Movement) client.Movement {
	return client.Movement{Event: newEvent(&m.Event), OnHand: m.OnHand}
}

func newEvent(e *domain.Event) client.Event {
	out := client.Event{
		ID: feed.EventID(e.Position), Type: e.Type, At: e.At, Reason: e.Reason,
		OrderVersion: e.OrderVersion, CustomerID: e.CustomerID, ExternalRef: e.ExternalRef, Ref: e.Ref, Actor: client.Actor(e.Actor),
		Edit: newEdit(e.Edit), Terms: newTerms(e.Terms), AsOf: e.AsOf,
		SKU: e.SKU, Was: e.Was,
	}
	if e.OrderVersion > 0 {
		out.OrderID = e.OrderID.String()
	}
	for _, d := range e.Stock {
		out.Stock = append(out.Stock, client.Delta{SKU: d.SKU, Location: d.Where(), OnHandDelta: d.OnHand, ReservedDelta: d.Reserved})
	}
	return out
}

func newEdit(e *domain.Edit) *client.Edit {
	if e == nil {
		return nil
	}
	return &client.Edit{From: newContents(&e.From), To: newContents(&e.To)}
}

func newContents(c *domain.Contents) client.Contents {
	return client.Contents{
		CustomerID: c.CustomerID, Lines: convertAll(c.Lines, newLine), Charges: convertAll(c.Charges, newCharge),
		Currency: c.Currency, Locations: c.Locations, Metadata: c.Metadata, HoldSeconds: c.HoldSeconds, RiskLevel: c.RiskLevel,
	}
}

func newTerms(t *domain.Terms) *client.Terms {
	if t == nil {
		return nil
	}
	terms := &client.Terms{
		LimitPerCustomer: t.LimitPerCustomer, BackorderLimit: t.BackorderLimit, Tracked: t.Tracked,
		Name: t.Name, WaitingLimit: t.WaitingLimit, LowStockAt: t.LowStockAt,
		SaleStartsAt: termTime(t.SaleStartsAt), SaleEndsAt: termTime(t.SaleEndsAt),
	}
	if t.Components != nil {
		terms.Components = convertAll(*t.Components, newUnits)
	}
	return terms
}

// termTime shows a time that was cleared as the empty text that cleared it.
func termTime(t *time.Time) *string {
	switch {
	case t == nil:
		return nil
	case t.IsZero():
		return new("")
	}
	return new(t.Format(time.RFC3339Nano))
}
