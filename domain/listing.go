package domain

import "errors"

// Orders that were stored before format 3 are not counted in their items' [Parts], and their backorders are
// in no queue. They are listed from the newest down, and one document says how far that has come.

// ListingKey names the document that [Unlisted] reads.
var ListingKey = DocumentKey{Kind: ListingKind}

type listProgress struct {
	Older    uint64 `json:"older"` // the number up to which orders are from before format 3
	Unlisted uint64 `json:"unlisted"`
}

func (listProgress) key() DocumentKey { return ListingKey }

func (p listProgress) check() error {
	if p.Unlisted > p.Older {
		return errors.New("unlisted is above older")
	}
	return nil
}

// Unlisted returns the number up to which orders have yet to be listed, from records that were loaded with [ListingKey].
func Unlisted(found Records) (uint64, error) {
	var l Ledger
	l.Fill(found, l.now)
	return l.unlisted(), l.Err()
}

func (l *Ledger) unlisted() uint64    { return l.listProgress().Unlisted }
func (l *Ledger) olderOrders() uint64 { return l.listProgress().Older }

func (l *Ledger) listProgress() listProgress {
	if stored := l.listing.get(ListingKey.Name); stored != nil {
		return *stored
	}
	return unlistedUpTo(l.feed.Last - uint64(len(l.events)))
}

func unlistedUpTo(seq uint64) listProgress { return listProgress{Older: seq, Unlisted: seq} }

type listingShelf struct{ documents[listProgress] }

// write fixes the number with the tenant's first event in format 3.
func (s *listingShelf) write(c *Change) {
	if s.get(ListingKey.Name) == nil && len(c.Events) > 0 {
		s.save(unlistedUpTo(c.Events[0].Seq - 1))
	}
	s.documents.write(c)
}

// List returns the command that lists the newest of the orders that are not listed. Its ledger takes no command but these and [ListedAbove].
func List(o Order) Command { return &listCommand{order: &o, unlisted: o.Seq - 1} }

// ListedAbove returns the command that notes that no order above the number is left to be listed.
func ListedAbove(seq uint64) Command { return &listCommand{unlisted: seq} }

type listCommand struct {
	order    *Order // nil for none
	unlisted uint64
}

func (c *listCommand) need(l *Ledger, missing *Keys) {
	for _, change := range partsChanges(nil, c.order) {
		l.needItem(change.sku, missing)
	}
}

func (c *listCommand) size(l *Ledger) int {
	if !c.order.hasParts() {
		return 0
	}
	return l.orderSize(c.order)
}

func (c *listCommand) apply(l *Ledger) (Result, error) {
	if c.unlisted >= l.unlisted() {
		return Result{}, nil
	}
	for _, change := range partsChanges(nil, c.order) {
		// A damaged item or level is passed over, so that it keeps no other from being served.
		if item := l.items.get(change.sku); item != nil && l.levels.of(item).has(change.location) {
			l.addToParts(change)
		}
	}
	l.claims.moveBackorders(nil, c.order)
	l.listing.save(listProgress{Older: l.olderOrders(), Unlisted: c.unlisted})
	if c.unlisted == 0 {
		l.reviewAll()
	}
	return Result{}, nil
}
