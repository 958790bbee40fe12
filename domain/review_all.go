package domain

// reviewAll follows a change that can bear on any item. While orders are being listed, it is left to the end of that.
func (l *Ledger) reviewAll() {
	if l.unlisted() == 0 {
		l.reviews.save(Review{Since: l.feed.Last})
	}
}

// Advance returns the command that takes the review of all items past the next of them, which
// were read after the review was, and gives those that need one a review of their own. With no items, it ends it.
func (r Review) Advance(items []Item) Command {
	step := &reviewStep{from: r}
	for i := range items {
		step.last = items[i].SKU
		if items[i].watched() {
			step.watched = append(step.watched, items[i].SKU)
		}
	}
	return step
}

type reviewStep struct {
	from    Review
	watched []string
	last    string
}

func (s *reviewStep) need(l *Ledger, missing *Keys) { l.reviews.need(s.from.key().Name, missing) }

func (s *reviewStep) size(*Ledger) int { return (len(s.watched) + 1) * (recordSize + 2*MaxNameBytes) }

func (s *reviewStep) apply(l *Ledger) (Result, error) {
	name := s.from.key().Name
	if stored := l.reviews.get(name); stored == nil || *stored != s.from {
		return Result{}, nil
	}
	for _, sku := range s.watched {
		l.reviews.save(Review{SKU: sku})
	}
	if s.last == "" {
		l.reviews.put(name, nil)
	} else {
		l.reviews.save(Review{After: s.last, Since: s.from.Since})
	}
	return Result{}, nil
}
