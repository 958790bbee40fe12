package kv

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/record"
	"github.com/orderd/orderd/ports"
)

func sampleWrites() []Write {
	at := time.UnixMilli(1_900_000_000_123).UTC()
	order := domain.Order{
		ID: domain.OrderID{1}, Seq: 7, CustomerID: "c", ExternalRef: "r", Currency: "EUR", Metadata: map[string]string{"k": "v"},
		Lines:  []domain.Line{{SKU: "A", Quantity: 2, UnitPrice: 1<<52 - 1, LimitSince: 3}},
		Status: domain.Paying, Version: 2, HoldSeconds: 900, RiskLevel: 3, CreatedAt: at, UpdatedAt: at, ExpiresAt: at,
	}
	writes, err := writesFor(context.Background(), readNothing, ports.Proposal{To: ports.Version{Number: 9, Commits: "12345678"}, Change: &domain.Change{
		Feed:      domain.Feed{Last: 8, Trimmed: domain.Position{Seq: 1, Stamp: 2}},
		NewOrders: []domain.Order{order},
		Items:     []domain.Item{{SKU: "A", OnHand: domain.MaxUnits, Reserved: 2, Trimmed: domain.Counts{OnHand: -1}}},
		Tallies:   []domain.Tally{{TallyKey: domain.TallyKey{SKU: "A", CustomerID: "c"}, LimitSince: 3, Units: 2}},
		Receipts:  []domain.Receipt{{Key: domain.ReceiptKey{2}, OrderID: order.ID, OrderSeq: 7, ExpiresAt: at}},
		Events:    []domain.Event{{Position: domain.Position{Seq: 8, Stamp: 5}, Type: domain.StockSet, At: at, Stock: []domain.Delta{{SKU: "A"}}}},
	}})
	if err != nil {
		panic(err)
	}
	isIndexEntry := func(w Write) bool { return w.Table == Documents && len(w.Value) == 0 }
	return slices.DeleteFunc(writes, isIndexEntry)
}

func readNothing(_ context.Context, query Query) (Reply, error) {
	return Reply{Values: make([][]byte, len(query.Keys)), Pages: make([][]Entry, len(query.Scans))}, nil
}

// roundTrips gives each table a check that reports whether an entry decodes, and that what decodes survives being stored again.
var roundTrips = map[Table]func(*testing.T, Entry) bool{
	Orders: roundTrip(decodeOrder, buffered(appendOrder)), Items: roundTrip(decodeItem, buffered(appendItem)),
	Tallies: roundTrip(decodeTally, encoder.tally), Receipts: roundTrip(DecodeReceipt, encoder.receipt),
	Documents: roundTrip(decodeBlock, func(_ encoder, events *[]domain.Event) encoder { return eventWrites(*events)[0].Value }),
	Feeds:     roundTrip(func(e Entry) (domain.Feed, error) { return decodeFeed(e.Value) }, func(e encoder, f *domain.Feed) encoder { return e.feed(*f) }),
	Versions: roundTrip(func(e Entry) (ports.Version, error) { return decodeVersion(e.Value) },
		func(_ encoder, v *ports.Version) encoder { return encodeVersion(*v) }),
}

func appendOrder(buffer *bytes.Buffer, o *domain.Order) {
	record.Append(buffer, new(record.NewOrder(o)))
}

func buffered[T any](appendTo func(*bytes.Buffer, *T)) func(encoder, *T) encoder {
	return func(_ encoder, record *T) encoder {
		var buffer bytes.Buffer
		appendTo(&buffer, record)
		return buffer.Bytes()
	}
}

func roundTrip[T any](decode func(Entry) (T, error), encode func(encoder, *T) encoder) func(*testing.T, Entry) bool {
	return func(t *testing.T, entry Entry) bool {
		first, err := decode(entry)
		if err != nil {
			return false
		}
		// An empty list that was written out comes back as nil, which prints the same.
		second, err := decode(Entry{Name: entry.Name, Value: encode(nil, &first)})
		if err != nil || fmt.Sprintf("%+v", first) != fmt.Sprintf("%+v", second) {
			t.Errorf("%+v came back as %+v, %v", first, second, err)
		}
		return true
	}
}

func FuzzRecords(f *testing.F) {
	for _, w := range sampleWrites() {
		f.Add(w.Name, w.Value)
	}
	f.Fuzz(func(t *testing.T, name string, value []byte) {
		value = append([]byte{}, value...) // A nil value is no entry.
		for _, check := range roundTrips {
			check(t, Entry{Name: name, Value: value})
		}
		_, _ = decodeOldEvent(Entry{Name: name, Value: value}) // It must not panic.
		if hold, err := decodeHold(Entry{Name: name}); err == nil && len(name) < indexTail {
			t.Errorf("a name of %d bytes decoded as %+v", len(name), hold)
		}
	})
}

func TestARecordThatIsCutShortOrPaddedIsRefused(t *testing.T) {
	for _, w := range sampleWrites() {
		decodes := roundTrips[w.Table]
		if decodes == nil {
			continue // An index has no value.
		}
		if !decodes(t, Entry{Name: w.Name, Value: w.Value}) {
			t.Errorf("table %c refuses a sound record", w.Table)
		}
		for size := range len(w.Value) {
			isFormat1 := w.Table == Versions && size == len(w.Value)-1
			if decodes(t, Entry{Name: w.Name, Value: w.Value[:size]}) != isFormat1 {
				t.Errorf("table %c accepts %d of %d bytes", w.Table, size, len(w.Value))
			}
		}
		if decodes(t, Entry{Name: w.Name, Value: append(slices.Clip(w.Value), 0)}) {
			t.Errorf("table %c accepts a byte too many", w.Table)
		}
	}
}

// A reader of format 1 must fail on a later record, and never take it for something else.
func TestTheDecodersOfFormat1RefuseLaterRecords(t *testing.T) {
	for onHand := range int64(300) {
		value := buffered(appendItem)(nil, &domain.Item{OnHand: onHand, Since: 1})
		if item, err := decodeOldItem(Entry{Value: value}); err == nil {
			t.Fatalf("%x was read as %+v", value, item)
		}
	}
	for _, w := range sampleWrites() {
		if _, err := decodeOldOrder(Entry{Name: w.Name, Value: w.Value}); w.Table == Orders && err == nil {
			t.Errorf("%x was read as an order", w.Value)
		}
	}
}

func TestATenantInANewerFormatIsRefused(t *testing.T) {
	newer := encoder{}.uint(9).text("12345678").uint(domain.Format + 1).text("whatever it adds")
	if _, err := decodeVersion(newer); !errors.Is(err, ports.ErrNewerFormat) {
		t.Errorf("got %v", err)
	}
}
