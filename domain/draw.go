package domain

import (
	"encoding/binary"
	"slices"
)

// A Draw is the orders that joined a line before one start of its sale.
type Draw struct {
	Number uint64 `json:"number"` // of the event by which the first joined
	Secret string `json:"secret"`
	Orders int64  `json:"orders"`

	// Stands is zero while the draw is open. Then it stands at the start of the sale, as the items now give it.
	Stands moment `json:"stands,omitzero"`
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

// secretForDraw returns that of an open draw for the same stock, if there is one.
// A customer then has one rank for it, and gains nothing by entering several of its lines.
func (l *Ledger) secretForDraw(draws []Units, fresh string) string {
	for _, line := range l.linesOn(draws, new(Keys)) {
		if d := line.openDraw(); d != nil && !l.items.saleOf(l.drawsOf(line.SKU)).started(l.now) {
			return d.Secret
		}
	}
	return fresh
}

// setSaleTerms stores an item whose sale may have another start. A draw whose start has passed keeps
// that place, whatever the start becomes, and one that the write opens stands at the write.
func (l *Ledger) setSaleTerms(before, item *Item) {
	var lines []*WaitingLine
	if !item.SaleStartsAt.Equal(before.SaleStartsAt) {
		lines = l.linesOn([]Units{{SKU: item.SKU}}, new(Keys))
	}
	l.closeStartedDraws(lines, (*WaitingLine).stands)
	l.items.put(item.SKU, item)
	write := moment{At: l.timeForPlace(lines), Seq: l.nextEvent()}
	l.closeStartedDraws(lines, func(*WaitingLine, *Draw, sale) moment { return write })
	l.reviewSaleTimes(before, item)
}

func (l *Ledger) closeStartedDraws(lines []*WaitingLine, at func(*WaitingLine, *Draw, sale) moment) {
	for _, line := range lines {
		sale := l.items.saleOf(l.drawsOf(line.SKU))
		if d := line.openDraw(); d != nil && sale.started(l.now) {
			line.closeDraw(d, at(line, d, sale))
			l.lines.put(line.SKU, line)
		}
	}
}
