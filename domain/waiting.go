package domain

import (
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
)

// A Wait is what an order keeps of having waited. It is zero for one that has not.
type Wait struct {
	Token    Token  // lets whoever has it watch the order
	Draw     uint64 // the number of the draw that it joined, if any
	Admitted bool   // whether it has ever held stock
}

// A wish is a new order's readiness to wait.
type wish struct {
	seconds int64

	// A ledger has no source of randomness, so an order brings its token, and the secret of the draw that it may begin.
	token  Token
	secret string
}

// newWish returns nil for an order that will not wait.
func newWish(o *Order, seconds *int64) (*wish, error) {
	if seconds == nil {
		return nil, nil
	}
	if err := checkRange("wait_seconds", *seconds, 1, MaxWaitSeconds); err != nil {
		return nil, err
	}
	if units := o.Ordered(); len(units) > 1 || units[0].Quantity > MaxWaitingQuantity || o.Locations != nil {
		return nil, Invalid("wait_seconds is for an order of up to %d units of one SKU, with no locations: "+
			"split the order, or leave it out", MaxWaitingQuantity)
	}
	return &wish{seconds: *seconds, token: newToken(), secret: rand.Text()}, nil
}

// lines returns how many lines draw on the item.
func (i *Item) lines() int64 { return i.AwaitedBy + min(1, i.Waiting) }

// drawsOf returns what one unit of a SKU draws on.
func (l *Ledger) drawsOf(sku string) []Units {
	return append([]Units{{SKU: sku, Quantity: 1}}, l.componentsOf(sku)...)
}

// linesOn returns the lines that draw on any of the SKUs, and asks for their stock. The list is whole once nothing is missing.
func (l *Ledger) linesOn(skus []Units, missing *Keys) (lines []*WaitingLine) {
	add := func(sku string) {
		l.lines.need(sku, missing)
		l.needStock(sku, missing)
		if line := l.lines.get(sku); line != nil && !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	for _, u := range skus {
		item := l.items.get(u.SKU)
		if item != nil && item.Waiting > 0 {
			add(u.SKU)
		}
		if item != nil && item.AwaitedBy > 0 {
			l.awaited.need(u.SKU, missing)
			for _, sku := range valueOr(l.awaited.get(u.SKU), Awaited{}).By {
				add(sku)
			}
		}
	}
	return lines
}

// needToLeave asks for what it takes for a waiting order, which has these draws, to leave its line.
func (l *Ledger) needToLeave(draws []Units, missing *Keys) {
	l.lines.need(draws[0].SKU, missing)
	for _, component := range draws[1:] {
		l.awaited.need(component.SKU, missing)
	}
}

// mayWait reports whether a new order that was refused so can wait instead.
func (l *Ledger) mayWait(o *Order, err error) bool {
	refusal, refused := errors.AsType[*Refusal](err)
	return refused && (refusal.Code == InsufficientStock || refusal.Code == NotOnSale) &&
		l.items.get(o.Lines[0].SKU).WaitingLimit > 0 && !l.items.saleOf(o.Draws()).ended(l.now)
}

// join puts a new order into its SKU's line.
func (l *Ledger) join(o *Order, w *wish) error {
	draws := o.Draws()
	sale := l.items.saleOf(draws)
	line := valueOr(l.lines.get(draws[0].SKU), WaitingLine{SKU: draws[0].SKU})
	if err := l.checkLimits(o.CustomerID, draws); err != nil {
		return err
	}
	if err := l.checkRoomInLine(&line, draws, sale); err != nil {
		return err
	}
	o.Status = Waiting
	o.ExpiresAt = secondsAfter(l.now, w.seconds)
	o.Wait.Token = w.token
	if sale.started(l.now) {
		line.closeDrawAtStart(sale)
		line.Latest = max(line.Latest, l.timeForPlace(l.linesOn(draws, new(Keys))))
	} else {
		if line.openDraw() == nil {
			line.Draws = append(line.Draws, Draw{Number: o.Seq, Secret: l.secretForDraw(draws, w.secret)})
		}
		o.Wait.Draw = line.openDraw().Number
	}
	c := line.ClaimOf(o)
	if c.Draw == 0 {
		c.At = line.Latest
	}
	l.claims.add(c)
	l.countInLine(&line, &c, draws, 1)
	counted := l.items.countedWith(nil, draws)
	o.setCounted(counted)
	l.updateTallies(o.CustomerID, nil, counted)
	l.recordOrder(o, Event{Type: Waiting.Event()})
	return nil
}

// timeForPlace returns the time of a place that is behind all those of the lines.
func (l *Ledger) timeForPlace(lines []*WaitingLine) int64 {
	at := l.now.UnixMilli()
	for _, line := range lines {
		at = max(at, line.Latest)
	}
	return at
}

func (l *Ledger) checkRoomInLine(line *WaitingLine, draws []Units, s sale) error {
	full := func(format string, args ...any) error {
		return &Refusal{Code: LineFull, Detail: fmt.Sprintf(format, args...) + ": try again later"}
	}
	item := l.items.get(line.SKU)
	if item.Waiting+draws[0].Quantity > item.WaitingLimit {
		return full("%d units wait for SKU %q, and its waiting_limit is %d", item.Waiting, item.SKU, item.WaitingLimit)
	}
	for _, u := range draws {
		if item.Waiting == 0 && l.items.get(u.SKU).lines() >= MaxLinesOnSKU {
			return full("%d lines draw on SKU %q already, and there can be no more", MaxLinesOnSKU, u.SKU)
		}
	}
	if !s.started(l.now) && line.openDraw() == nil && len(line.Draws) >= maxDraws {
		return full("the orders of %d earlier draws still wait for SKU %q, and there can be no more", maxDraws, item.SKU)
	}
	return nil
}

// leaveLine takes the last version of an order in which it was waiting.
func (l *Ledger) leaveLine(o *Order) {
	draws := o.Draws()
	line := l.lines.get(draws[0].SKU)
	if line == nil {
		l.damage = fmt.Errorf("order %s is waiting, and its SKU has no line", o.ID)
		return
	}
	c := line.ClaimOf(o)
	l.claims.remove(c)
	l.countInLine(line, &c, draws, -1)
}

// countInLine adds 1 or -1 orders to a line, which begins with its first and ends with its last.
func (l *Ledger) countInLine(line *WaitingLine, c *Claim, draws []Units, change int64) {
	begins := line.Sizes == nil
	line.count(c, change)
	l.editItem(line.SKU, func(item *Item) { item.Waiting += change * c.Quantity })
	if line.Sizes == nil {
		l.lines.put(line.SKU, nil)
	} else {
		l.lines.put(line.SKU, line)
	}
	if begins || line.Sizes == nil {
		for _, component := range draws[1:] {
			l.setAwaited(component.SKU, line.SKU, begins)
		}
	}
}

// admit holds the stock of a waiting order that fits. It has counted against its customer's limits already.
func (l *Ledger) admit(before *Order) {
	draws := before.Draws()
	l.lines.get(draws[0].SKU).closeDrawAtStart(l.items.saleOf(draws))
	o := before.reach(Created)
	o.ExpiresAt = secondsAfter(l.now, o.HoldSeconds)
	allocations, err := l.route(o, draws, nil)
	o.setAllocations(allocations)
	deltas := reservationDeltas(nil, allocations)
	if err != nil || l.checkSize(o, deltas) != nil {
		l.release(before, Expired, "its units lie at too many locations to be held in one commit")
		return
	}
	l.recordOrder(o, Event{Type: Created.Event(), Stock: deltas})
}

// stillAwaited refuses what would change the units that orders wait for.
func (l *Ledger) stillAwaited(item *Item) error {
	detail := fmt.Sprintf("orders wait for %d units: cancel them first, or end the sale with sale_ends_at", item.Waiting)
	return l.refuseItem(StockReserved, item, detail)
}

// waitSize allows for an order's claim and line, and for the lists of lines if it may be the first or the last in it.
func (l *Ledger) waitSize(o *Order) int {
	sku := o.Lines[0].SKU
	size := recordSize + len(sku) + l.lines.sizeFor(o)
	if item := l.items.get(sku); item != nil && item.HasComponents && item.Waiting <= MaxWaitingQuantity {
		for _, component := range o.Draws()[1:] {
			awaitedBy := valueOr(l.items.get(component.SKU), Item{}).AwaitedBy
			size += recordSize + MaxNameBytes*int(awaitedBy+3)
		}
	}
	return size
}
