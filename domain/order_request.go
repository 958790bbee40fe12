package domain

import (
	"cmp"
	"fmt"
	"maps"
	"strings"
	"unicode/utf8"
)

const defaultHoldSeconds = 900

// An OrderRequest asks for a new order. It needs a Key, an ExternalRef, or both.
type OrderRequest struct {
	Key         string // the idempotency key
	CustomerID  string
	ExternalRef string
	Lines       []Line
	Charges     []Charge
	Currency    string
	Metadata    map[string]string
	HoldSeconds *int64 // 900 when nil
	RiskLevel   *int64 // 1 to 3; a higher level shortens the life of receipts

	Locations []string // if any, the only ones to draw on, in this order

	WaitSeconds *int64 // if set, how long to wait in the SKU's line for units that cannot be held now
}

// Command checks the request's form and returns the command that places the order.
func (r OrderRequest) Command(tenant Tenant) (*Placement, error) {
	draft, err := r.draft()
	if err != nil {
		return nil, err
	}
	wish, err := newWish(&draft, r.WaitSeconds)
	if err != nil {
		return nil, err
	}
	switch {
	case draft.ExternalRef != "":
		draft.ID = OrderIDForRef(tenant, draft.ExternalRef)
	case r.Key != "":
		draft.ID = orderIDForKey(tenant, r.Key)
	default:
		return nil, &Refusal{
			Code:   IdempotencyKeyRequired,
			Detail: "send an idempotency key, an external_ref or both, so that a retry cannot make a second order",
		}
	}
	return &Placement{draft: draft, wish: wish, identity: newIdentity("place", "", r.Key, draft.fingerprint())}, nil
}

func (r OrderRequest) draft() (Order, error) {
	customerID, customerErr := CleanName("customer_id", r.CustomerID)
	ref, refErr := cleanOptionalName("external_ref", r.ExternalRef)
	lines, linesErr := cleanLines(r.Lines)
	locations, locationsErr := cleanLocations(r.Locations)
	charges, chargesErr := cleanCharges(r.Charges)
	err := cmp.Or(checkKey(r.Key), customerErr, refErr, linesErr, locationsErr, chargesErr,
		checkCurrency(r.Currency), checkMetadata(r.Metadata),
		checkOptionalRange("hold_seconds", r.HoldSeconds, 1, MaxHoldSeconds),
		checkOptionalRange("risk_level", r.RiskLevel, 1, MaxRiskLevel))
	if err != nil {
		return Order{}, err
	}
	o := Order{
		CustomerID: customerID, ExternalRef: ref, Lines: lines, Charges: charges, Currency: r.Currency, Locations: locations,
		HoldSeconds: valueOr(r.HoldSeconds, defaultHoldSeconds), RiskLevel: valueOr(r.RiskLevel, 0),
		Metadata: nilIfEmpty(maps.Clone(r.Metadata)),
	}
	return o, o.checkTotal()
}

func cleanLines(sent []Line) ([]Line, error) {
	if len(sent) == 0 || len(sent) > MaxLines {
		return nil, Invalid("lines must hold 1 to %d entries", MaxLines)
	}
	lines := make([]Line, len(sent))
	var total int64
	for i, line := range sent {
		sku, err := CleanName("sku", line.SKU)
		err = cmp.Or(
			err,
			checkRange("quantity", line.Quantity, 1, MaxQuantity),
			checkRange("unit_price", line.UnitPrice, 0, MaxMoney),
		)
		if err != nil {
			return nil, inEntry(fmt.Sprintf("lines[%d]", i), err)
		}
		// Dividing cannot overflow, as multiplying could.
		if line.UnitPrice > (MaxMoney-total)/line.Quantity {
			return nil, Invalid("the total of quantity times unit_price over all lines must be below 2^53: split the order")
		}
		total += line.Quantity * line.UnitPrice
		lines[i] = Line{SKU: sku, Quantity: line.Quantity, UnitPrice: line.UnitPrice}
	}
	return lines, nil
}

func checkCurrency(code string) error {
	notCapital := func(r rune) bool { return r < 'A' || r > 'Z' }
	if code != "" && (len(code) != 3 || strings.ContainsFunc(code, notCapital)) {
		return Invalid("currency must be three capital letters, such as EUR")
	}
	return nil
}

func checkMetadata(metadata map[string]string) error {
	size := 0
	for key, value := range metadata {
		if !utf8.ValidString(key) || !utf8.ValidString(value) {
			return Invalid("metadata must be UTF-8")
		}
		size += len(key) + len(value)
	}
	if size > maxMetadataBytes {
		return Invalid("metadata holds %d bytes of keys and values: send at most %d", size, maxMetadataBytes)
	}
	return nil
}
