package faults_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

// inTurn makes a history in which each call ends before the next one starts.
func inTurn(calls ...call) []call {
	for i := range calls {
		calls[i].Start, calls[i].End = time.Duration(2*i), time.Duration(2*i+1)
	}
	return calls
}

// atOnce makes the last two calls of a history overlap.
func atOnce(calls ...call) []call {
	last := len(inTurn(calls...)) - 1
	calls[last].Start = calls[last-1].Start
	return calls
}

func placing(slot int, units int64) request {
	return request{Verb: place, Slot: slot, Units: [skusPerShelf]int64{units}, Short: true}
}

func (r request) gets(a answer) call { return call{Request: r, Answer: a} }

func stands(status string, version int) answer {
	return answer{Status: http.StatusOK, Order: orderState{status, version}}
}

func stockIs(onHand, reserved int64) call {
	return request{Verb: readStock}.gets(answer{Status: http.StatusOK, Item: counts{onHand, reserved}})
}

// Each bad history stands beside a good one that differs as little as it can,
// so it is rejected for its flaw and not for a slip in writing it down.
func TestTheCheckerRejectsBadHistories(t *testing.T) {
	var (
		created  = answer{Status: http.StatusCreated, Order: orderState{"created", 1}}
		replayed = answer{Status: http.StatusCreated, Order: created.Order, Replayed: true}
		soldOut  = refusal("insufficient_stock", orderState{})
		unknown  = answer{Status: http.StatusServiceUnavailable, Code: "unavailable"}
		placed   = placing(0, 5).gets(created)
		paid     = request{Verb: pay}.gets(stands("paid", 2))
		expired  = request{Verb: expire}.gets(stands("expired", 2))
		restock  = request{Verb: adjust, Delta: 1}
		twoLines = request{Verb: place, Units: [skusPerShelf]int64{1, 9}}
	)
	for name, histories := range map[string]struct{ good, bad []call }{
		"oversell": {
			atOnce(placed, placing(1, 4).gets(soldOut)),
			atOnce(placed, placing(1, 4).gets(created))},
		"duplicate": {
			atOnce(placing(0, 1).gets(created), placing(0, 1).gets(replayed)),
			atOnce(placing(0, 1).gets(created), placing(0, 1).gets(created))},
		"lost write": {
			inTurn(placed, request{Verb: readOrder}.gets(stands("created", 1))),
			inTurn(placed, request{Verb: readOrder}.gets(answer{Status: http.StatusNotFound, Code: "not_found"}))},
		"stale read": {
			atOnce(placed, stockIs(8, 0)),
			inTurn(placed, stockIs(8, 0))},
		"paid and cancelled both": {
			atOnce(placed, paid, request{Verb: cancel}.gets(refusal("order_paid", paid.Answer.Order))),
			atOnce(placed, paid, request{Verb: cancel}.gets(stands("cancelled", 2)))},
		"paid and expired both": {
			atOnce(placed, expired, request{Verb: pay}.gets(refusal("order_expired", expired.Answer.Order))),
			atOnce(placed, expired, paid)},
		"released with no event": {
			inTurn(placed, expired, stockIs(8, 0)),
			inTurn(placed, stockIs(8, 0))},
		"half an order": {
			inTurn(twoLines.gets(soldOut), stockIs(8, 0)),
			inTurn(twoLines.gets(soldOut), stockIs(8, 1))},
		"an unanswered write applied twice": {
			inTurn(restock.gets(unknown), restock.gets(answer{}), stockIs(9, 0)),
			inTurn(restock.gets(unknown), restock.gets(answer{}), stockIs(10, 0))},
		"an unanswered write undone": {
			inTurn(restock.gets(unknown), stockIs(8, 0), stockIs(9, 0)),
			inTurn(restock.gets(unknown), stockIs(9, 0), stockIs(8, 0))},
		"applied though turned away": {
			inTurn(restock.gets(unknown), stockIs(9, 0)),
			inTurn(restock.gets(answer{Status: http.StatusServiceUnavailable, Code: "overloaded"}), stockIs(9, 0))},
	} {
		t.Run(name, func(t *testing.T) {
			if err := linearizable(histories.good); err != nil {
				t.Errorf("the good history fails: %v", err)
			}
			if err := linearizable(histories.bad); err == nil || !strings.Contains(err.Error(), "Illegal") {
				t.Errorf("the bad history gives %v", err)
			}
		})
	}
}

func soundBooks() books {
	return books{
		Items:  []item{{counts{8, 0}, "A"}},
		Orders: []order{{orderState: orderState{"expired", 2}, ID: "o", CustomerID: "c", Lines: []line{{"A", 5}}}},
		Events: []event{
			{ID: "1", Type: "stock.set", Stock: []delta{{"A", 8, 0}}},
			{ID: "2", Type: "order.created", OrderID: "o", OrderVersion: 1, At: epoch, Stock: []delta{{"A", 0, 5}}},
			{ID: "3", Type: "order.expired", OrderID: "o", OrderVersion: 2, At: epoch.Add(shortHold), Stock: []delta{{"A", 0, -5}}},
		},
	}
}

func TestTheCheckerRejectsBadBooks(t *testing.T) {
	if err := soundBooks().balance(); err != nil {
		t.Fatalf("sound books fail: %v", err)
	}
	for complaint, spoil := range map[string]func(*books){
		"made two orders":            func(b *books) { b.Orders = append(b.Orders, b.Orders[0]) },
		"open orders hold 5":         func(b *books) { b.Orders[0].Status = "paid" },
		"oversells":                  func(b *books) { b.Events[0].Stock[0].OnHand, b.Items[0].OnHand = 4, 4 },
		"events add up to":           func(b *books) { b.Items[0].OnHand++ },
		"1 SKUs, and 0 are listed":   func(b *books) { b.Items = nil },
		"from version 0 to 2":        func(b *books) { b.Events[1], b.Events[2] = b.Events[2], b.Events[1] },
		"expired early":              func(b *books) { b.Events[2].At = epoch },
		"its last event is":          func(b *books) { b.Orders[0].Status = "cancelled" },
		"1 orders, and 0 are listed": func(b *books) { b.Orders = nil },
	} {
		b := soundBooks()
		spoil(&b)
		if err := b.balance(); err == nil || !strings.Contains(err.Error(), complaint) {
			t.Errorf("got %v, want the complaint %q", err, complaint)
		}
	}
}

func TestTheCheckerRejectsAFeedWithAGapOrARepeat(t *testing.T) {
	b := soundBooks()
	match := func(places ...int) error {
		var seen []sighting
		for _, i := range places {
			seen = append(seen, sighting{event: b.Events[i]})
		}
		return b.matchFollower(seen)
	}
	if err := match(0, 1, 2); err != nil {
		t.Errorf("the whole feed fails: %v", err)
	}
	for _, places := range [][]int{{0, 2}, {0, 1}, {0, 1, 1}, {0, 1, 2, 2}, {1, 0, 2}} {
		if match(places...) == nil {
			t.Errorf("the events %v pass", places)
		}
	}
}

func TestTheClientSendsAWriteOnce(t *testing.T) {
	var writes atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			writes.Add(1)
			panic(http.ErrAbortHandler)
		}
	}))
	defer server.Close()
	send(t.Context(), server.URL, message{path: "/"}) // Go re-sends only on a connection that it has used before.
	if got := send(t.Context(), server.URL, placementBy("c")); got.status != 0 || writes.Load() != 1 {
		t.Errorf("the server got %d copies, and the client %v", writes.Load(), got)
	}
}
