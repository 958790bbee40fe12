package kv

import (
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/record"
	"github.com/orderd/orderd/ports"
)

// An orderIndex lists orders by a name that is made from the order and ends in a number and its ID.
type orderIndex struct {
	table Table
	title string
	// name returns "" for an order that the index leaves out.
	name func(*domain.Order) string
}

var (
	// bySeq is kept in blocks, as index.All. Its entries are read under the names that format 1 gave them.
	bySeq = orderIndex{OldBySeq, "index of orders", func(o *domain.Order) string {
		return indexName("", o.Seq, o.ID)
	}}
	byCustomer = orderIndex{ByCustomer, "index by customer", func(o *domain.Order) string {
		return indexName(customerPrefix(o.CustomerID), o.Seq, o.ID)
	}}
	byExpiry = orderIndex{ByExpiry, "index of holds", func(o *domain.Order) string {
		if !o.Status.Lapses() {
			return ""
		}
		return holdName(ports.Hold{ExpiresAt: o.ExpiresAt, OrderID: o.ID})
	}}

	indexes = []orderIndex{bySeq, byCustomer, byExpiry}
)

const indexTail = 8 + len(domain.OrderID{})

func indexName(prefix string, number uint64, id domain.OrderID) string {
	name := append(make(encoder, 0, 64), prefix...)
	return string(name.fixed(number).raw(id[:]))
}

func splitIndexName(name string) (uint64, domain.OrderID, error) {
	d := decoder{rest: []byte(name[max(0, len(name)-indexTail):])}
	number := d.fixed()
	id := d.orderID()
	return number, id, d.finish()
}

// customerPrefix ends in a byte that no customer ID holds, so one customer's range never takes in another's.
func customerPrefix(customerID string) string { return customerID + "\x00" }

func holdName(h ports.Hold) string {
	return indexName("", uint64(record.NewTime(h.ExpiresAt)), h.OrderID)
}

func decodeHold(entry Entry) (ports.Hold, error) {
	ms, id, err := splitIndexName(entry.Name)
	return ports.Hold{ExpiresAt: time.UnixMilli(int64(ms)).UTC(), OrderID: id}, err
}

func seqName(seq uint64) string { return string(make(encoder, 0, 8).fixed(seq)) }
