package domain

import (
	"cmp"
	"errors"
	"slices"
)

// A WaitingLine says what is in the queues of one SKU's waiting orders. It exists while there are any.
//
// Unlike other records it is changed in place, because each ledger decodes its own, and a commit adds hundreds of orders.
type WaitingLine struct {
	SKU      string   `json:"sku"`
	Sizes    []Size   `json:"sizes"`          // by rising quantity
	Draws    []Draw   `json:"draws,omitzero"` // those that still have orders, oldest first
	Sections Sections `json:"sections"`

	// Latest is the time of the latest place given out, in milliseconds since 1970. No later place has an earlier time,
	// so a clock that steps back lets nobody ahead.
	Latest int64 `json:"latest,omitzero"`
}

// A Size counts the waiting orders for one quantity.
type Size struct {
	Quantity int64 `json:"quantity"`
	Orders   int64 `json:"orders"`
}

// A moment orders places across lines. Seq is the event that gave the place, or 0 if the clock did.
type moment struct {
	At  int64  `json:"at"`
	Seq uint64 `json:"seq,omitzero"`
}

func (m moment) compare(other moment) int {
	return cmp.Or(cmp.Compare(m.At, other.At), cmp.Compare(m.Seq, other.Seq))
}

type place struct {
	moment
	rank, seq uint64
}

func (p place) before(other place) bool {
	return cmp.Or(p.compare(other.moment), cmp.Compare(p.rank, other.rank), cmp.Compare(p.seq, other.seq)) < 0
}

func (w WaitingLine) key() DocumentKey { return DocumentKey{Kind: LineKind, Name: w.SKU} }

func (w WaitingLine) check() error {
	var quantity, orders int64
	for _, size := range w.Sizes {
		if size.Quantity <= quantity || size.Quantity > MaxWaitingQuantity || size.Orders < 1 {
			return errors.New("its sizes are out of order or out of range")
		}
		quantity, orders = size.Quantity, orders+size.Orders
	}
	if orders == 0 || orders != w.Sections.orders() {
		return errors.New("it is empty, or its sizes and sections count different orders")
	}
	return checkStoredName("sku", w.SKU)
}

func (w *WaitingLine) placeOf(c *Claim, s sale) place {
	p := place{moment: moment{At: c.At, Seq: c.Seq}, rank: c.Rank, seq: c.Seq}
	if d := w.draw(c.Draw); d != nil {
		p.moment = w.stands(d, s)
	}
	return p
}

// ClaimOf returns the claim of one of the line's orders, without its At. The order does not store its rank, so that nothing shows it.
func (w *WaitingLine) ClaimOf(o *Order) Claim {
	c := Claim{SKU: w.SKU, Quantity: o.Ordered()[0].Quantity, Seq: o.Seq, Draw: o.Wait.Draw, Order: o.ID}
	if d := w.draw(c.Draw); d != nil {
		c.Rank = d.rank(o.CustomerID)
	}
	return c
}

// count adds 1 or -1 to all that counts the claim.
func (w *WaitingLine) count(c *Claim, change int64) {
	i, found := slices.BinarySearchFunc(w.Sizes, c.Quantity, func(s Size, q int64) int { return cmp.Compare(s.Quantity, q) })
	if !found {
		w.Sizes = slices.Insert(w.Sizes, i, Size{Quantity: c.Quantity})
	}
	w.Sizes[i].Orders += change
	w.Sizes = without(w.Sizes, func(s Size) bool { return s.Orders <= 0 })
	if d := w.draw(c.Draw); d != nil {
		d.Orders += change
		w.Draws = without(w.Draws, func(d Draw) bool { return d.Orders <= 0 })
	}
	if change > 0 {
		w.Sections.add(c)
	} else {
		w.Sections.remove(c)
	}
}

// A lineShelf also remembers whose estimate of size allows for each line, which a commit writes once for all its orders.
type lineShelf struct {
	documents[WaitingLine]
	payers map[string]OrderID
}

// sizeFor returns the size of the order's line for the first order that asks, and 0 for the others.
func (s *lineShelf) sizeFor(o *Order) int {
	line := s.get(o.Lines[0].SKU)
	if line == nil {
		return recordSize + 2*MaxNameBytes
	}
	if s.payers == nil {
		s.payers = make(map[string]OrderID)
	}
	if payer, taken := s.payers[line.SKU]; taken && payer != o.ID {
		return 0
	}
	s.payers[line.SKU] = o.ID
	return recordSize + 2*MaxNameBytes + entrySize*(2*len(line.Sizes)+6*len(line.Draws)+len(line.Sections)/2)
}
