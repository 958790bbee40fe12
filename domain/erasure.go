package domain

import "errors"

// ErasedCustomer takes the place of a customer's ID that has been erased.
const ErasedCustomer = "erased"

// An Erasure is the work of removing a customer from the records. It is stored until that is done.
type Erasure struct {
	CustomerID string `json:"customer_id"`
	Before     uint64 `json:"before"` // it covers the orders and events with lower numbers
}

func (x Erasure) key() DocumentKey { return DocumentKey{Kind: ErasureKind, Name: x.CustomerID} }

func (x Erasure) check() error {
	if x.Before == 0 {
		return errors.New("before is not the number of an event")
	}
	return checkStoredName("customer_id", x.CustomerID)
}

// ErasuresIn returns those that a listing of [ErasureKind] holds.
func ErasuresIn(listing Listing) ([]Erasure, error) {
	var erasures []Erasure
	for _, document := range listing.Documents {
		x, err := decodeDocument[Erasure](document)
		if err != nil {
			return nil, asDamage(err)
		}
		erasures = append(erasures, *x)
	}
	return erasures, nil
}

// CheckErasable refuses to erase the customer of an order that is still under way.
func (o *Order) CheckErasable() error {
	if o.Status.Ended() {
		return nil
	}
	return o.refuseWith(OrdersOpen, "the customer has an order that is under way: ship or cancel it, and ask again")
}

// Erase returns the command that stores an [Erasure]. Each of the customer's orders must have passed [Order.CheckErasable].
func Erase(customerID string) Command { return erasureRequest(customerID) }

type erasureRequest string

func (r erasureRequest) need(l *Ledger, missing *Keys) { l.erasures.need(string(r), missing) }
func (r erasureRequest) size(*Ledger) int              { return recordSize + 2*len(r) }

func (r erasureRequest) apply(l *Ledger) (Result, error) {
	l.erasures.save(Erasure{CustomerID: string(r), Before: l.nextEvent()})
	return Result{}, nil
}

// Covers reports whether the order is one to erase. One that is under way came in after the request had checked
// the customer's orders, and is a later purchase, unless a void has opened it again.
func (x Erasure) Covers(o *Order) bool {
	return o.CustomerID == x.CustomerID && o.Seq < x.Before && !o.Erased && (o.Status.Ended() || o.hasVoidedShipment())
}

// needErasure asks only for an order that could come back to life, so that other writes pay nothing.
func (l *Ledger) needErasure(o *Order, missing *Keys) {
	if o.Status == Expired || o.hasVoidedShipment() {
		l.erasures.need(o.CustomerID, missing)
	}
}

// checkNotErased keeps an order that is erased, or is about to be, from being revived or passed on.
func (l *Ledger) checkNotErased(o *Order) error {
	pending := l.erasures.get(o.CustomerID)
	switch {
	case !o.Erased && (pending == nil || !pending.Covers(o)):
		return nil
	case o.Status == Expired:
		return o.refuseWith(OrderExpired, "the order expired, and its customer was erased: place a new order under a new reference")
	}
	return o.refuseWith(InvalidTransition, "the order's customer was erased, and it cannot have another")
}

// unlessErased returns a text that the order may store.
func (o *Order) unlessErased(text string) string {
	if o.Erased {
		return ""
	}
	return text
}

// Finish returns the command that removes the erasure, unless it has been asked for again.
func (x Erasure) Finish() Command { return erasureEnd(x) }

type erasureEnd Erasure

func (x erasureEnd) need(l *Ledger, missing *Keys) { l.erasures.need(x.CustomerID, missing) }
func (x erasureEnd) size(*Ledger) int              { return recordSize + len(x.CustomerID) }

func (x erasureEnd) apply(l *Ledger) (Result, error) {
	if stored := l.erasures.get(x.CustomerID); stored != nil && *stored == Erasure(x) {
		l.erasures.put(x.CustomerID, nil)
	}
	return Result{}, nil
}
