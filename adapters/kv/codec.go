package kv

import (
	"encoding/binary"
	"fmt"
	"strings"

	"github.com/orderd/orderd/domain"
)

// A codec reads one kind of record, and can name one that it cannot read.
type codec[T any] struct {
	decode func(Entry) (T, error)
	keyOf  func(name string) domain.Keys
}

var (
	orderCodec = codec[domain.Order]{decodeOrder, func(name string) domain.Keys {
		return domain.Keys{Orders: []domain.OrderID{hashIn(name)}}
	}}
	itemCodec = codec[domain.Item]{decodeItem, func(name string) domain.Keys {
		return domain.Keys{SKUs: []string{name}}
	}}
	tallyCodec = codec[domain.Tally]{decodeTally, func(name string) domain.Keys {
		sku, customerID, _ := strings.Cut(name, "\x00")
		return domain.Keys{Tallies: []domain.TallyKey{{SKU: sku, CustomerID: customerID}}}
	}}
	receiptCodec = codec[domain.Receipt]{DecodeReceipt, func(name string) domain.Keys {
		return domain.Keys{Receipts: []domain.ReceiptKey{hashIn(name)}}
	}}
	oldEventCodec = codec[domain.Event]{decodeOldEvent, func(name string) domain.Keys {
		start := hashIn(name)
		return domain.Keys{Events: []uint64{binary.BigEndian.Uint64(start[:])}}
	}}
)

// hashIn allows for a name that is damaged too.
func hashIn(name string) (hash [16]byte) {
	copy(hash[:], name)
	return hash
}

// appendSound appends the records that can be read, and adds the others to damage.
func (c codec[T]) appendSound(records []T, damage *domain.Damage, entries ...Entry) []T {
	for _, entry := range entries {
		record, err := c.decode(entry)
		if err != nil {
			damage.Add(c.keyOf(entry.Name), fmt.Errorf("read the %T named %x: %w", record, entry.Name, err))
			continue
		}
		records = append(records, record)
	}
	return records
}
