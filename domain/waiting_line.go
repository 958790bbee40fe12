package domain

import (
	"cmp"
	"encoding/binary"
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

// A Draw is the orders that joined a line before one start of its sale.
type Draw struct {
	Number uint64 `json:"number"` // of the event by which the first joined
	Secret string `json:"secret"`
	Orders int64  `json:"orders"`

	// Stands is zero while the draw is open. Then it stands at the start of the sale, as the items now give it.
	Stands moment `json:"stands,omitzero"`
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

// rank depends on nothing that a customer chooses but their ID, and cannot be foreseen without the secret.
func (d *Draw) rank(customerID string) uint64 {
	hash := shortHash("rank", d.Secret, customerID)
	return binary.BigEndian.Uint64(hash[:])
}

// draw returns nil if the line has no draw of that number.
func (w *WaitingLine) draw(number uint64) *Draw {
	if i := slices.IndexFunc(w.Draws, func(d Draw) bool { return d.Number == number }); i >= 0 {
		return &w.Draws[i]
	}
	return nil
}

// openDraw returns the draw that newcomers join before the start, or nil.
func (w *WaitingLine) openDraw() *Draw {
	if n := len(w.Draws); n > 0 && w.Draws[n-1].Stands == (moment{}) {
		return &w.Draws[n-1]
	}
	return nil
}

// stands takes the draw's sale to have started.
func (w *WaitingLine) stands(d *Draw, s sale) moment {
	switch start := s.starts.UnixMilli(); {
	case d.Stands != moment{}:
		return d.Stands
	case start > w.Latest:
		return moment{At: start}
	default:
		return moment{At: max(1, w.Latest), Seq: d.Number}
	}
}

// closeDrawAtStart fixes the open draw, if there is one, at the start of a sale that has started.
func (w *WaitingLine) closeDrawAtStart(s sale) {
	if d := w.openDraw(); d != nil {
		w.closeDraw(d, w.stands(d, s))
	}
}

func (w *WaitingLine) closeDraw(d *Draw, at moment) {
	d.Stands = at
	w.Latest = at.At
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

// Awaited lists the bundles whose lines draw on a component.
type Awaited struct {
	SKU string   `json:"sku"`
	By  []string `json:"by"`
}

func (a Awaited) key() DocumentKey { return DocumentKey{Kind: AwaitedKind, Name: a.SKU} }

func (a Awaited) check() error {
	if len(a.By) == 0 || len(a.By) > MaxLinesOnSKU {
		return errors.New("it lists no lines, or too many")
	}
	return checkStoredName("sku", a.SKU)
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
