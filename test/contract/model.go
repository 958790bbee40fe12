package contract

import (
	"fmt"
	"maps"
	"slices"
)

// A model is the API's rules, written a second time as plainly as possible. It
// uses nothing of package domain, and where that keeps running totals, it counts
// the orders again. Its receipts never lapse, so a script must be brief.
type model struct {
	now      int64 // in seconds
	items    map[string]*modelItem
	orders   []*modelOrder
	payloads map[string]string // by route and key
	limits   int               // how many limits have been introduced
	events   int
}

type modelItem struct {
	onHand, limit int64
	limitID       int
}

type modelOrder struct {
	name, payload, customer string
	units                   map[string]int64
	countedBy               map[string]int // for each SKU, the limit under which it was ordered
	status, paymentRef      string
	version, expires        int64
}

// A move is one command of a script. Each kind uses only some of the fields.
type move struct {
	kind, key string

	sku                     string
	onHand, expected, limit int64 // -1 when left out
	delta                   int64

	customer, ref string
	lines         []modelLine
	seconds       int64

	order      int // counted back from the newest, and around
	paymentRef string
	insist     bool // reacquire, or allow_paid
}

type modelLine struct {
	sku      string
	quantity int64
}

// play returns "accepted", "replayed", or the code of the refusal.
func (m *model) play(c move) string {
	switch c.kind {
	case "wait":
		m.now += c.seconds
	case "release":
		for _, o := range m.orders {
			m.lapse(o)
		}
	case "place":
		return m.place(c)
	case "put":
		return m.writeStock(c, fmt.Sprint(c.onHand, c.expected, c.limit), m.put)
	case "adjust":
		return m.writeStock(c, fmt.Sprint(c.delta), m.adjust)
	case "delete":
		return m.writeStock(c, "", m.delete)
	default:
		return m.step(c)
	}
	return "accepted"
}

// once answers a request whose key is known, and otherwise does it and remembers a success.
func (m *model) once(route, key, payload string, repeat, first func() string) string {
	if known, ok := m.payloads[route+"\n"+key]; ok && known != payload {
		return "idempotency_key_reused"
	} else if ok {
		return repeat()
	}
	answer := first()
	if answer == "accepted" && key != "" {
		m.payloads[route+"\n"+key] = payload
	}
	return answer
}

// state describes the items in order of SKU, the orders from the oldest, and the feed.
func (m *model) state() (lines []string) {
	for _, sku := range slices.Sorted(maps.Keys(m.items)) {
		lines = append(lines, describeItem(sku, m.items[sku].onHand, m.reserved(sku), m.items[sku].limit))
	}
	for _, o := range m.orders {
		var expires int64
		if o.is("created", "paying") {
			expires = o.expires
		}
		lines = append(lines, describeOrder(o.customer, o.status, o.paymentRef, o.version, expires))
	}
	return append(lines, fmt.Sprint(m.events, " events"))
}

func describeItem(sku string, onHand, reserved, limit int64) string {
	return fmt.Sprintf("item %s: %d on hand, %d reserved, limit %d", sku, onHand, reserved, limit)
}

func describeOrder(customer, status, paymentRef string, version, expires int64) string {
	return fmt.Sprintf("order of %s: %s, payment %q, version %d, held until %d", customer, status, paymentRef, version, expires)
}
