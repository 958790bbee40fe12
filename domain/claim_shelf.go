package domain

import (
	"cmp"
	"slices"
)

// A queue is read in pages that grow, so that one freed unit reads one claim, and a restock does not take a load for each.
const (
	pageGrowth   = 4
	maxClaimPage = 64
)

// A claimShelf has the fronts of the queues that are being served, as this commit has changed them.
type claimShelf struct {
	changes table[string, Claim] // by name
	queues  map[string]*queue
}

type queue struct {
	claims   []namedClaim // in order: those that were read or added, less those that were removed
	unread   string       // the store may have more from this name on; empty once it has none
	pageSize int
}

type namedClaim struct {
	Claim
	name string
}

func (*claimShelf) kind() Kind             { return ClaimKind }
func (*claimShelf) check(d Document) error { return checkClaim(d) }
func (*claimShelf) fill(Document) error    { return nil }
func (s *claimShelf) forget()              { s.queues = nil }

func (s *claimShelf) queue(name string) *queue {
	if s.queues == nil {
		s.queues = make(map[string]*queue)
	}
	if s.queues[name] == nil {
		s.queues[name] = &queue{unread: name}
	}
	return s.queues[name]
}

// front returns the first claim of a queue, with some that are likely to follow it. It returns
// none if the queue is empty, or if more of it must be read first.
func (s *claimShelf) front(sku string, quantity int64, missing *Keys) []namedClaim {
	name := queueName(sku, quantity)
	q := s.queue(name)
	if q.unread == "" || len(q.claims) > 0 && q.claims[0].name < q.unread {
		return q.claims[:min(len(q.claims), maxClaimPage)]
	}
	q.pageSize = min(max(1, pageGrowth*q.pageSize), maxClaimPage)
	page := prefixRange(ClaimKind, name, q.pageSize)
	page.From = q.unread
	missing.Ranges = append(missing.Ranges, page)
	return nil
}

func (s *claimShelf) fillRange(listing Listing) error {
	end := listing.Range.To
	q := s.queue(end[:len(end)-1] + "\x00")
	for _, d := range listing.Documents {
		c, err := ReadClaim(d)
		if err != nil {
			return err
		}
		if !s.changes.rows[d.Name].dirty {
			q.insert(namedClaim{c, d.Name})
		}
		q.unread = d.Name + "\x00"
	}
	if len(listing.Documents) < listing.Range.Limit {
		q.unread = ""
	}
	return nil
}

func (s *claimShelf) add(c Claim) {
	name := c.Key().Name
	s.changes.put(name, &c)
	s.queue(queueName(c.SKU, c.Quantity)).insert(namedClaim{c, name})
}

func (s *claimShelf) remove(c Claim) {
	name := c.Key().Name
	s.changes.put(name, nil)
	q := s.queue(queueName(c.SKU, c.Quantity))
	if i, found := q.find(name); found {
		q.claims = slices.Delete(q.claims, i, i+1)
	}
}

func (s *claimShelf) write(c *Change) {
	for _, name := range s.changes.written {
		key := DocumentKey{Kind: ClaimKind, Name: name}
		if claim := s.changes.get(name); claim != nil {
			c.Documents = append(c.Documents, claim.encode(key))
		} else {
			c.RemovedDocuments = append(c.RemovedDocuments, key)
		}
	}
}

func (q *queue) find(name string) (int, bool) {
	return slices.BinarySearchFunc(q.claims, name, func(c namedClaim, name string) int { return cmp.Compare(c.name, name) })
}

func (q *queue) insert(c namedClaim) {
	i, _ := q.find(c.name)
	q.claims = slices.Insert(q.claims, i, c)
}
