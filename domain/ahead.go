package domain

import "time"

const (
	// exactAhead is how many orders ahead are always counted one by one.
	exactAhead = 100

	// An order is taken to be in the middle of its section if this many times as many
	// orders are in the sections before. It is then off by a twelfth at most.
	roughRatio = 6

	claimsPerCount = 1000
)

// Ahead returns how many orders stand before an order in its SKU's line: exactly up to 100, and beyond
// that within 10%. It returns nil unless the order is waiting and has a place. It reads about one section of the line at most.
func Ahead(o *Order, now time.Time, load func(Keys) (Records, error)) (*int64, error) {
	if o.Status != Waiting {
		return nil, nil
	}
	line, sale, err := loadLine(o, load)
	if err != nil {
		return nil, err
	}
	if line == nil {
		return new(int64(0)), nil // It has emptied since the order was read.
	}
	if d := line.openDraw(); d != nil && d.Number == o.Wait.Draw && !sale.started(now) {
		return nil, nil
	}
	c := line.ClaimOf(o)
	i := line.Sections.Of(&c)
	if i < 0 {
		return new(int64(0)), nil
	}
	own, earlier := line.Sections[i], line.Sections[:i].orders()
	from := own.placeName()
	switch {
	case earlier <= exactAhead:
		earlier, from = 0, ""
	case earlier >= roughRatio*own.Orders:
		return new(earlier + own.Orders/2), nil
	}
	within, err := line.countBetween(from, c.placeName(), load)
	return new(earlier + within), err
}

func loadLine(o *Order, load func(Keys) (Records, error)) (*WaitingLine, sale, error) {
	var l Ledger
	var keys Keys
	draws := o.Draws()
	l.lines.need(draws[0].SKU, &keys)
	if o.Wait.Draw != 0 {
		for _, u := range draws {
			keys.SKUs = append(keys.SKUs, u.SKU)
		}
	}
	found, err := load(keys)
	if err != nil {
		return nil, sale{}, err
	}
	l.Fill(found, time.Time{})
	return l.lines.get(draws[0].SKU), l.items.saleOf(draws), l.Err()
}

// countBetween counts the claims in all of the line's queues from one place up to another.
func (w *WaitingLine) countBetween(from, to string, load func(Keys) (Records, error)) (count int64, _ error) {
	var pages []Range
	for _, size := range w.Sizes {
		name := queueName(w.SKU, size.Quantity)
		pages = append(pages, Range{Kind: ClaimKind, From: name + from, To: name + to, Limit: claimsPerCount})
	}
	for len(pages) > 0 {
		found, err := load(Keys{Ranges: pages})
		if err != nil {
			return 0, err
		}
		pages = nil
		for _, listing := range found.Listings {
			count += int64(len(listing.Documents))
			if next := listing.Range; len(listing.Documents) == next.Limit {
				next.From = listing.Documents[next.Limit-1].Name + "\x00"
				pages = append(pages, next)
			}
		}
	}
	return count, nil
}
