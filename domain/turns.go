package domain

import (
	"fmt"
	"slices"
)

// Nobody jumps a claim, because units are taken only after [Ledger.yieldToClaims]. Whatever frees units
// need know nothing of the line: a [Review] serves it soon, and whoever wants the units sooner serves it first.

// A Postponement is the error of a command that cannot be decided yet, and has changed nothing.
// Load and apply First, in this commit or in one before the command's, and then try the command again.
type Postponement struct{ First Command }

func (*Postponement) Error() string { return "earlier claims on the stock must be served first" }

func postponeFor(first Command) error {
	if first == nil {
		return nil
	}
	return &Postponement{First: first}
}

// yieldToClaims postpones a command until no fill or admission is due for the SKUs.
func (l *Ledger) yieldToClaims(wanted []Units) error {
	isClaimed := func(u Units) bool { return l.items.get(u.SKU).claimed() }
	if !slices.ContainsFunc(wanted, isClaimed) {
		return nil
	}
	return postponeFor(l.nextTurn(wanted))
}

// claimed is false of a nil item.
func (i *Item) claimed() bool { return i != nil && (i.Backordered > 0 || i.lines() > 0) }

// nextTurn returns the command that serves the next claim on the SKUs, or that loads what it takes to tell. It is nil if none is due.
//
// The earliest order that fits may share its other SKUs with one that is earlier still, so the search moves on
// to those until it finds none. That admits the same orders as serving all lines at once would, and reads fewer.
func (l *Ledger) nextTurn(skus []Units) Command {
	var earliest *WaitingLine
	for {
		var missing Keys
		front := l.dueBackorders(skus, &missing)
		var line *WaitingLine
		if front == nil && missing.Len() == 0 {
			line, front = l.earliestFit(skus, &missing)
		}
		switch {
		case missing.Len() > 0:
			return &lookup{missing}
		case len(front) == 0:
			return nil
		case line == nil || line == earliest:
			return turn(front)
		}
		earliest, skus = line, l.drawsOf(line.SKU)
	}
}

// earliestFit returns the front of the queue whose first order has the earliest place of all that fit.
func (l *Ledger) earliestFit(skus []Units, missing *Keys) (line *WaitingLine, front []namedClaim) {
	lines := l.linesOn(skus, missing)
	if missing.Len() > 0 {
		return nil, nil
	}
	var earliest place
	for _, candidate := range lines {
		draws := l.drawsOf(candidate.SKU)
		sale := l.items.saleOf(draws)
		if !sale.runs(l.now) {
			continue
		}
		most := l.mostToHold(draws)
		for _, size := range candidate.Sizes {
			if size.Quantity > most {
				break
			}
			claims := l.claims.front(candidate.SKU, size.Quantity, missing)
			if len(claims) == 0 {
				continue
			}
			if p := candidate.placeOf(&claims[0].Claim, sale); line == nil || p.before(earliest) {
				line, front, earliest = candidate, claims, p
			}
		}
	}
	return line, front
}

// nextEndedWait is [Ledger.nextTurn] for the waiting orders whose sale has ended.
func (l *Ledger) nextEndedWait(skus []Units) Command {
	var missing Keys
	for _, line := range l.linesOn(skus, &missing) {
		for _, size := range line.Sizes {
			if missing.Len() > 0 || !l.items.saleOf(l.drawsOf(line.SKU)).ended(l.now) {
				break
			}
			if front := l.claims.front(line.SKU, size.Quantity, &missing); len(front) > 0 {
				return turn(front)
			}
		}
	}
	if missing.Len() > 0 {
		return &lookup{missing}
	}
	return nil
}

// A lookup loads records that a command found it needs only while it was being decided.
type lookup struct{ keys Keys }

func (c *lookup) need(_ *Ledger, missing *Keys) {
	missing.add(c.keys)
	c.keys = Keys{}
}

func (*lookup) size(*Ledger) int              { return 0 }
func (*lookup) apply(*Ledger) (Result, error) { return Result{}, nil }

// A turn serves the first of its claims, unless that order has lapsed. The others are likely to follow, so they share its loads.
type turn []namedClaim

func (t turn) need(l *Ledger, missing *Keys) {
	for i := range t {
		l.orders.want(t[i].Order, &missing.Orders)
		if o := l.orders.get(t[i].Order); o != nil && l.hasLapsed(o) {
			l.needDraws(o, missing)
		}
		if missing.Len() == 0 {
			return
		}
	}
}

func (t turn) size(l *Ledger) int { return l.orderSize(l.orders.get(t[0].Order)) }

func (t turn) apply(l *Ledger) (Result, error) {
	c := t[0].Claim // A copy, since serving it changes the queue.
	switch o := l.orders.get(c.Order); {
	case o == nil || c.Quantity > 0 && o.Status != Waiting || c.Quantity == 0 && o.backordered(c.SKU) == 0:
		l.damage = fmt.Errorf("order %s has a claim on SKU %q, and is owed none of it", c.Order, c.SKU)
	case l.hasLapsed(o):
		l.release(o, Expired, "")
	case c.Quantity > 0:
		l.admit(o)
	default:
		l.fillBackorder(o, c.SKU)
	}
	return Result{}, l.Err()
}
