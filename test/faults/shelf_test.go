package faults_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
)

// Each call in doubt doubles Porcupine's work, so a shelf is retired early.
const (
	maxCalls   = 80
	maxInDoubt = 6
)

// A shelf is a few SKUs and the orders for them. No request spans two shelves,
// so each has a history that can be checked alone.
type shelf struct {
	name string

	mu          sync.Mutex
	orders      []request // by slot
	adjustments []request // by slot
	orderIDs    [slotsPerShelf]string
	inDoubt     int // calls under way, and calls that are open-ended
	history     []call
}

func (s *shelf) sku(i int) string         { return fmt.Sprintf("%s-%c", s.name, 'a'+i) }
func (s *shelf) customer(slot int) string { return fmt.Sprintf("%s%s-%d", buyer, s.name, slot) }

func (s *shelf) calls() []call {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.history)
}

func (s *shelf) worn() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.history) >= maxCalls || s.inDoubt >= maxInDoubt
}

// admit reserves room for one more call, which finish must follow.
func (s *shelf) admit(limit int) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.inDoubt >= limit {
		return false
	}
	s.inDoubt++
	return true
}

func (s *shelf) finish(c call) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.history = append(s.history, c)
	if c.OrderID != "" {
		s.orderIDs[c.Request.Slot] = c.OrderID
	}
	if !c.openEnded() {
		s.inDoubt--
	}
}

// choose favours the newest orders, so that clients meet on them.
func (s *shelf) choose(random *rand.Rand) request {
	s.mu.Lock()
	defer s.mu.Unlock()
	roll, slot := random.IntN(100), max(0, len(s.orders)-1-random.IntN(4))
	switch {
	case len(s.orders) == 0, roll < 22 && len(s.orders) < slotsPerShelf:
		return s.newOrder(random)
	case roll < 36 && len(s.adjustments) < slotsPerShelf:
		return s.newAdjustment(random)
	case roll < 41 && len(s.adjustments) > 0:
		return s.adjustments[max(0, len(s.adjustments)-1-random.IntN(2))]
	case roll < 53:
		return request{Verb: readStock, SKU: random.IntN(skusPerShelf)}
	case roll < 65 || s.orderIDs[slot] == "":
		return s.orders[slot]
	case roll < 73:
		return request{Verb: readOrder, Slot: slot}
	case roll < 84:
		return request{Verb: pay, Slot: slot, Payment: 1 + random.IntN(2)}
	case roll < 93:
		return request{Verb: cancel, Slot: slot}
	}
	return request{Verb: ship, Slot: slot}
}

func (s *shelf) newOrder(random *rand.Rand) request {
	r := request{Verb: place, Slot: len(s.orders), Short: random.IntN(3) == 0}
	for range 1 + random.IntN(3) {
		r.Units[random.IntN(skusPerShelf)] += 1 + random.Int64N(2)
	}
	s.orders = append(s.orders, r)
	return r
}

func (s *shelf) newAdjustment(random *rand.Rand) request {
	deltas := []int64{-5, -1, 1, 2, 4}
	r := request{Verb: adjust, Slot: len(s.adjustments), SKU: random.IntN(skusPerShelf), Delta: deltas[random.IntN(len(deltas))]}
	s.adjustments = append(s.adjustments, r)
	return r
}

func (s *shelf) message(r request) message {
	s.mu.Lock()
	orderPath, stockPath := "/v1/orders/"+s.orderIDs[r.Slot], "/v1/stock/"+s.sku(r.SKU)
	s.mu.Unlock()
	switch r.Verb {
	case place:
		return s.placement(r)
	case adjust:
		return message{path: stockPath + "/adjustments", key: fmt.Sprint(r.Slot), body: object{"delta": r.Delta}}
	case readStock:
		return message{path: stockPath}
	case readOrder:
		return message{path: orderPath}
	case pay:
		return message{path: orderPath + "/pay", body: object{"payment_ref": fmt.Sprint(r.Payment)}}
	}
	return message{path: orderPath + "/" + string(r.Verb), body: object{}}
}

// placement names its order by a key, a reference or both. Each order has a
// customer of its own, by which a duplicate would show in the list of orders.
func (s *shelf) placement(r request) message {
	var lines []line
	for i, units := range r.Units {
		if units > 0 {
			lines = append(lines, line{s.sku(i), units})
		}
	}
	name := s.customer(r.Slot)
	m := message{path: "/v1/orders", body: object{"customer_id": name, "lines": lines, "hold_seconds": longHold.Seconds()}}
	if r.Short {
		m.body["hold_seconds"] = shortHold.Seconds()
	}
	if r.Slot%3 != 0 {
		m.key = name
	}
	if r.Slot%3 != 1 {
		m.body["external_ref"] = name
	}
	return m
}
