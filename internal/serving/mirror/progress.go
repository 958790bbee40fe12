package mirror

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/record"
	"github.com/orderd/orderd/internal/storage/sqlstore"
)

// A progress is what an order has come to that its status does not tell.
type progress struct {
	Shipped  int64  `json:"shipped,omitzero"` // units, also those of voided shipments
	Voided   int64  `json:"voided,omitzero"`
	Returned int64  `json:"returned,omitzero"`
	Lines    string `json:"lines,omitzero"` // a hash of them and the charges, if the order has been amended
}

// progress takes a column that cannot be read for an empty one, since anybody may have edited the row.
func (r orderRow) progress() (p progress) {
	var stored record.Order
	_ = sqlstore.DecodeJSON([]byte(r.More.String), &stored.OrderMore)
	more := stored.Domain()
	for _, shipment := range more.Shipments {
		p.Shipped += unitsIn(shipment.Lines)
		if shipment.Voided() {
			p.Voided += unitsIn(shipment.Lines)
		}
	}
	for _, back := range more.Returns {
		p.Returned += unitsIn(back.Lines)
	}
	if more.Placed != (domain.Fingerprint{}) {
		p.Lines = r.hashOfLines()
	}
	return p
}

func unitsIn(lines []domain.LocatedUnits) (units int64) {
	for _, line := range lines {
		units += line.Quantity
	}
	return units
}

// hashOfLines leaves out the numbers of events, which a store's new history gives out afresh.
func (r orderRow) hashOfLines() string {
	var lines []record.Line
	_ = sqlstore.DecodeJSON([]byte(r.OrderLines), &lines)
	for i := range lines {
		lines[i].LimitSince = 0
	}
	var more record.OrderMore
	_ = sqlstore.DecodeJSON([]byte(r.More.String), &more)
	text := sqlstore.EncodeJSON(lines)
	if len(more.Charges) > 0 {
		text += sqlstore.EncodeJSON(more.Charges)
	}
	hash := sha256.Sum256([]byte(text))
	return fmt.Sprintf("%x", hash[:8])
}

var fulfilment = []domain.Status{domain.Waiting, domain.Created, domain.Paying, domain.Paid, domain.Shipped, domain.Completed}

// shortfall says how an order falls short of what a caller was told before the
// store lost it. Nobody relies on an expiry, and the store makes up for that itself.
func (t *taskRow) shortfall(r orderRow) string {
	stage := slices.Index(fulfilment, t.ExpectedStatus)
	passed := stage >= 0 && slices.Index(fulfilment, r.Status) > stage
	anyStatusWillDo := t.ExpectedStatus == domain.Waiting || t.ExpectedStatus == domain.Expired ||
		t.ExpectedStatus == domain.Created && r.Status != domain.Waiting
	reached := r.Status == t.ExpectedStatus || passed || anyStatusWillDo
	var expected progress
	_ = sqlstore.DecodeJSON([]byte(t.ExpectedProgress), &expected) // It is empty for most orders.
	made := r.progress()
	unshippedSince := t.ExpectedStatus == domain.Shipped && made.Voided > expected.Voided
	switch {
	case !reached && !unshippedSince:
		return fmt.Sprintf("the order is %s in the store, and was %s", r.Status, t.ExpectedStatus)
	case t.PaymentRef != "" && r.PaymentRef != t.PaymentRef:
		return fmt.Sprintf("the order has payment %q in the store, and had %q", r.PaymentRef, t.PaymentRef)
	case expected.Lines != "" && !r.Status.Released() && r.hashOfLines() != expected.Lines:
		return "the order was amended, and has other lines or charges in the store"
	case made.Shipped < expected.Shipped:
		return fmt.Sprintf("the order has %d units shipped in the store, and had %d", made.Shipped, expected.Shipped)
	case made.Voided < expected.Voided:
		return fmt.Sprintf("the order has %d units in voided shipments in the store, and had %d", made.Voided, expected.Voided)
	case made.Returned < expected.Returned:
		return fmt.Sprintf("the order has %d units returned in the store, and had %d", made.Returned, expected.Returned)
	}
	return ""
}
