package kv

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/record"
	"github.com/orderd/orderd/ports"
)

// encodeVersion ends in the format, so that older releases refuse the value and write nothing more. Format 1 has no such field.
func encodeVersion(v ports.Version) []byte {
	if v == (ports.Version{}) {
		return nil
	}
	return make(encoder, 0, len(v.Commits)+16).uint(v.Number).text(v.Commits).uint(domain.Format)
}

func decodeVersion(value []byte) (ports.Version, error) {
	if value == nil {
		return ports.Version{}, nil
	}
	d := decoder{rest: value}
	v := ports.Version{Number: d.uint(), Commits: d.text()}
	if v.Number == 0 {
		d.fail() // The zero version is stored as no entry at all.
	}
	if len(d.rest) > 0 {
		format := d.uint()
		switch {
		case format > domain.Format:
			return v, fmt.Errorf("the tenant is in format %d: %w", format, ports.ErrNewerFormat)
		case format < 2:
			d.fail()
		}
	}
	return v, d.finish()
}

func (e encoder) feed(f domain.Feed) encoder {
	return e.uint(f.Last).uint(f.Trimmed.Seq).fixed(f.Trimmed.Stamp)
}

func decodeFeed(value []byte) (domain.Feed, error) {
	if value == nil {
		return domain.Feed{}, nil
	}
	d := decoder{rest: value}
	f := domain.Feed{Last: d.uint(), Trimmed: domain.Position{Seq: d.uint(), Stamp: d.fixed()}}
	return f, d.finish()
}

func decodeOrder(entry Entry) (domain.Order, error) {
	if isOldOrder(entry.Value) {
		return decodeOldOrder(entry)
	}
	var stored record.Order
	if len(entry.Name) != len(stored.ID) {
		return domain.Order{}, errCorrupt
	}
	copy(stored.ID[:], entry.Name)
	err := record.Decode(entry.Value, &stored)
	return stored.Domain(), err
}

func appendItem(buffer *bytes.Buffer, i *domain.Item) {
	stored := record.NewItem(i)
	buffer.WriteString(itemStart)
	record.Append(buffer, &stored)
	buffer.WriteString(itemEnd)
}

func decodeItem(entry Entry) (domain.Item, error) {
	value, isNew := bytes.CutPrefix(entry.Value, []byte(itemStart))
	if !isNew {
		return decodeOldItem(entry)
	}
	value, isWhole := bytes.CutSuffix(value, []byte(itemEnd))
	if !isWhole {
		return domain.Item{}, errCorrupt
	}
	stored := record.Item{SKU: entry.Name}
	err := record.Decode(value, &stored)
	return stored.Domain(), err
}

func orderName(id domain.OrderID) string       { return string(id[:]) }
func receiptName(key domain.ReceiptKey) string { return string(key[:]) }

// tallyName joins two texts that hold no control characters.
func tallyName(key domain.TallyKey) string { return key.SKU + "\x00" + key.CustomerID }

func (e encoder) tally(t *domain.Tally) encoder { return e.uint(t.LimitSince).int(t.Units) }

func decodeTally(entry Entry) (domain.Tally, error) {
	d := decoder{rest: entry.Value}
	t := domain.Tally{LimitSince: d.uint(), Units: d.int()}
	t.SKU, t.CustomerID, _ = strings.Cut(entry.Name, "\x00")
	return t, d.finish()
}

// EncodeReceipt returns the stored form of a receipt, without its key.
func EncodeReceipt(r *domain.Receipt) []byte { return encoder{}.receipt(r) }

func (e encoder) receipt(r *domain.Receipt) encoder {
	return e.raw(r.Fingerprint[:]).raw(r.OrderID[:]).uint(r.OrderSeq).text(r.SKU).time(r.ExpiresAt)
}

// DecodeReceipt reads a receipt from its key and its stored form.
func DecodeReceipt(entry Entry) (domain.Receipt, error) {
	d := decoder{rest: entry.Value}
	r := domain.Receipt{
		Fingerprint: domain.Fingerprint(d.raw(len(domain.Fingerprint{}))),
		OrderID:     d.orderID(),
		OrderSeq:    d.uint(),
		SKU:         d.text(),
		ExpiresAt:   d.time(),
	}
	d.name(r.Key[:], entry.Name)
	return r, d.finish()
}

func (d *decoder) orderID() domain.OrderID { return domain.OrderID(d.raw(len(domain.OrderID{}))) }

// name copies an entry's name into the fixed-size key that it must be.
func (d *decoder) name(key []byte, name string) {
	copy(key, name)
	if len(key) != len(name) {
		d.fail()
	}
}
