package contract

import (
	"crypto/sha256"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/orderd/orderd/domain"
)

const maxMoney = 1<<53 - 1

var (
	// epoch and farFuture lie on either side of 2038, where 32 bits of seconds end.
	epoch     = time.Date(2037, time.December, 31, 23, 59, 59, 999_000_000, time.UTC)
	farFuture = time.Date(2100, time.March, 1, 1, 2, 3, 4_000_000, time.UTC)
)

// awkwardNames are distinct names that a careless store would confuse, reorder or take for syntax.
var awkwardNames = []string{
	"sku", "SKU", "Sku", "sk", "sku1", "sku 1", "sku  1", "sku\u00a01", "sku/1", "sku:1",
	"cafe", "caf\u00e9", "cafe\u0301", "CAF\u00c9", "ss", "\u00df", "\uff53ku", "sku\u200b",
	"/", "../a", "{a}", "}{", "%", "s_u", "%2F", "'", "' OR ''='", `\`, `\\`, `"`, "*", "?", "[a", "(a", "#", "&", "+", "-",
	"0", "00", "1e1", "10", "null", "商品", "啇品", "\uffee", "😀", "😁", "\U0010ffff",
	strings.Repeat("x", 127), strings.Repeat("x", 128), strings.Repeat("😀", 32),
}

// awkwardMetadata holds what names may not.
func awkwardMetadata() map[string]string {
	return map[string]string{
		"": "no key", "no value": "", "nul\x00": "a\x00b", "nul": "\x00", "Key": "😀", "key": "<&>\u2028", "key ": "\r\n\t", `"\`: `\u0000'`,
	}
}

func hashOf(n int) [16]byte {
	sum := sha256.Sum256(fmt.Append(nil, n))
	return [16]byte(sum[:16])
}

func plainOrder(seq int) domain.Order {
	return domain.Order{
		ID: hashOf(seq), Seq: uint64(seq), CustomerID: "ann", Lines: []domain.Line{{SKU: "A", Quantity: 1}}, HoldSeconds: 900,
		Status: domain.Created, Version: 1, CreatedAt: epoch, UpdatedAt: epoch, ExpiresAt: epoch.Add(900 * time.Second),
	}
}

func plainEvent(seq int) domain.Event {
	return domain.Event{
		Position: domain.Position{Seq: uint64(seq), Stamp: 7}, Type: domain.StockSet, At: epoch,
		Stock: []domain.Delta{{SKU: "A", Counts: domain.Counts{OnHand: 1}}},
	}
}

func plainReceipt(n int) domain.Receipt {
	return domain.Receipt{Key: hashOf(n), Fingerprint: domain.Fingerprint{1}, OrderID: hashOf(n), OrderSeq: uint64(n), ExpiresAt: farFuture}
}

// plainChange fills an empty tenant with n records of each kind.
func plainChange(n int) domain.Change {
	c := domain.Change{Feed: domain.Feed{Last: uint64(n)}}
	for i := 1; i <= n; i++ {
		sku := fmt.Sprintf("sku-%04d", i)
		c.NewOrders = append(c.NewOrders, plainOrder(i))
		c.Items = append(c.Items, domain.Item{SKU: sku, OnHand: int64(i), Since: 1})
		c.Tallies = append(c.Tallies, domain.Tally{TallyKey: domain.TallyKey{SKU: sku, CustomerID: "ann"}, LimitSince: 1, Units: 1})
		c.Receipts = append(c.Receipts, plainReceipt(i))
		c.Events = append(c.Events, plainEvent(i))
	}
	return c
}

// trimmedAt makes the numbers of a rich change cross 2^32.
const trimmedAt = 1<<32 - 4

// richChange fills an empty tenant with every field, status and type of event,
// set and unset. Changes with different marks have the same keys and different values.
func richChange(mark int64) domain.Change {
	events := richEvents(mark)
	return domain.Change{
		Feed:      domain.Feed{Trimmed: domain.Position{Seq: trimmedAt, Stamp: math.MaxUint64 - uint64(mark)}, Last: events[len(events)-1].Seq},
		NewOrders: richOrders(mark),
		Items: []domain.Item{
			{SKU: "empty"},
			{
				SKU: "full", OnHand: domain.MaxUnits - mark, Reserved: domain.MaxUnits - 1, LimitPerCustomer: domain.MaxUnits - 2,
				LimitSince: trimmedAt + 9, Since: trimmedAt + 8, Trimmed: domain.Counts{OnHand: domain.MaxUnits - 3, Reserved: domain.MaxUnits - 4},
			},
		},
		Tallies: []domain.Tally{
			{TallyKey: domain.TallyKey{SKU: "full", CustomerID: "ann"}, LimitSince: trimmedAt + 9, Units: domain.MaxUnits - mark},
			{TallyKey: domain.TallyKey{SKU: "full", CustomerID: "bob"}, LimitSince: 1, Units: 1},
		},
		Receipts: richReceipts(mark),
		Events:   events,
	}
}

// awkwardKeys are binary keys that differ where text would not: in case, in padding and in invalid UTF-8.
var awkwardKeys = [][16]byte{
	{'a'}, {'A'}, {15: 1}, {0xff, 0xfe, 15: 0xff}, {0xff, 0xfd, 15: 0xff}, [16]byte([]byte("a               ")), [16]byte([]byte("{a}/'\"\\*%?\r\n:[( ")),
	{0, 'a'},
}

func richOrders(mark int64) []domain.Order {
	orders := []domain.Order{plainOrder(1)}
	for i, status := range domain.Statuses() {
		o := domain.Order{
			ID: awkwardKeys[i], Seq: trimmedAt + 1 + uint64(i), CustomerID: "bob", ExternalRef: "ref " + string(status), Currency: "EUR",
			Lines: []domain.Line{
				{SKU: "full", Quantity: 1, UnitPrice: maxMoney - 1_000_000 - mark, LimitSince: trimmedAt + 9},
				{SKU: "empty", Quantity: 1_000_000, UnitPrice: 1},
				{SKU: "full", Quantity: 3, LimitSince: trimmedAt + 9},
			},
			Metadata: awkwardMetadata(), HoldSeconds: 30 * 24 * 60 * 60, RiskLevel: 1 + int64(i)%3,
			Status: status, Version: 1<<32 + int64(i), CreatedAt: epoch, UpdatedAt: epoch.Add(2 * time.Millisecond),
		}
		if status.Lapses() {
			o.ExpiresAt = epoch.Add(30*24*time.Hour + time.Duration(mark)*time.Millisecond)
		} else if status != domain.Expired {
			o.PaidAt, o.PaymentRef = epoch.Add(time.Millisecond), "payment 😀"
		}
		orders = append(orders, o)
	}
	return orders
}

func richReceipts(mark int64) []domain.Receipt {
	return listOf(len(awkwardKeys), func(i int) domain.Receipt {
		r := domain.Receipt{Key: awkwardKeys[i], Fingerprint: sha256.Sum256(fmt.Append(nil, mark, i))}
		if i%2 == 0 {
			r.OrderID, r.OrderSeq = awkwardKeys[i], trimmedAt+1+uint64(i)
		} else {
			r.SKU = strings.Repeat("😀", 32)
		}
		if i%3 != 0 {
			r.ExpiresAt = farFuture
		}
		return r
	})
}

func richEvents(mark int64) []domain.Event {
	var events []domain.Event
	for i, kind := range append(each(domain.Statuses(), domain.Status.Event), domain.OrderExtended) {
		e := domain.Event{Type: kind, OrderID: awkwardKeys[i%len(awkwardKeys)], OrderVersion: 1<<32 + mark, CustomerID: "bob"}
		if i%2 == 0 {
			e.ExternalRef, e.Reason = "ref 😀", " a\x00'\\\n "
			e.Stock = []domain.Delta{
				{SKU: "full", Counts: domain.Counts{OnHand: -domain.MaxUnits, Reserved: -500_000_000}},
				{SKU: "empty", Counts: domain.Counts{Reserved: 1}},
			}
		}
		events = append(events, e)
	}
	events = append(events,
		domain.Event{Type: domain.StockSet, Stock: []domain.Delta{{SKU: "empty"}}},
		domain.Event{Type: domain.StockAdjusted, Reason: strings.Repeat("😀", 256), Stock: []domain.Delta{{SKU: "full", Counts: domain.Counts{OnHand: domain.MaxUnits}}}},
		domain.Event{Type: domain.StockRemoved, Stock: []domain.Delta{{SKU: "gone", Counts: domain.Counts{OnHand: -1}}}})
	for i := range events {
		events[i].Position = domain.Position{Seq: trimmedAt + 1 + uint64(i), Stamp: math.MaxUint64 >> i}
		events[i].At = epoch.Add(-time.Duration(i) * time.Millisecond) // The order of events does not come from their times.
	}
	return events
}
