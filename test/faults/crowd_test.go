package faults_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"sync"
	"testing"
)

const (
	// scarce is the SKU with a line. It is on no shelf, because its history lasts for the whole run.
	scarce = "line-a"

	crowdClients     = 2
	neededFans       = 30
	neededAdmissions = 3

	// actsBeforeTheSale is how long the first client lets orders join the draw.
	actsBeforeTheSale = 8
)

// A crowd waits for one SKU, at first in a draw. It leaves, restocks it and tries to jump its line. The order of the events is its history.
type crowd struct {
	*run
	mu   sync.Mutex
	fans []order // as they were acknowledged
}

// startCrowd returns the function that ends it, once each request has had its answer.
func (r *run) startCrowd() (stop func()) {
	c := &crowd{run: r}
	r.crowd = c
	ctx, end := context.WithCancel(r.t.Context())
	var working sync.WaitGroup
	for i := range crowdClients {
		random := rand.New(rand.NewPCG(r.seed, uint64(clientCount+1+i)))
		working.Go(func() {
			opening := object{"on_hand": 0, "waiting_limit": 1_000_000, "sale_starts_at": "2200-01-01T00:00:00Z"}
			c.setTerms(random, "opening", opening)
			for n := 0; sleep(ctx, between(random, 0, 4*meanPause)); n++ {
				if i == 0 && n == actsBeforeTheSale {
					c.setTerms(random, "start", object{"sale_starts_at": "2000-01-01T00:00:00Z"})
				}
				c.act(random, fmt.Sprintf("fan-%d-%d", i, n))
			}
		})
	}
	r.t.Cleanup(working.Wait)
	return func() {
		end()
		working.Wait()
	}
}

func (c *crowd) setTerms(random *rand.Rand, key string, terms object) {
	c.insist(random, message{method: http.MethodPut, path: "/v1/stock/" + scarce, key: key, body: terms})
}

func (c *crowd) act(random *rand.Rand, name string) {
	body := object{"customer_id": name, "lines": []line{{SKU: scarce, Quantity: 1 + random.Int64N(2)}}, "hold_seconds": longHold.Seconds()}
	fans := c.acknowledged()
	switch choice := random.IntN(8); {
	case choice < 2:
		c.insist(random, message{path: "/v1/stock/" + scarce + "/adjustments", key: name, body: object{"delta": 1 + choice}})
	case choice == 2 && len(fans) > 0:
		c.insist(random, message{path: "/v1/orders/" + fans[random.IntN(len(fans))].ID + "/cancel", body: object{}})
	default:
		if choice > 3 {
			body["wait_seconds"] = longHold.Seconds()
		}
		if a, id, _ := c.insist(random, message{path: "/v1/orders", key: name, body: body}).answer(); a.succeeded() {
			c.mu.Lock()
			defer c.mu.Unlock()
			c.fans = append(c.fans, order{ID: id, orderState: a.Order})
		}
	}
}

// insist sends a message to one instance after another until it is decided.
func (c *crowd) insist(random *rand.Rand, m message) (got reply) {
	for {
		ctx, stop := context.WithTimeout(c.t.Context(), followerTimeout)
		got = send(ctx, c.instances[random.IntN(len(c.instances))].URL, m)
		stop()
		if got.status == http.StatusInternalServerError {
			c.t.Errorf("%s was answered %v", m.path, got)
		}
		if got.status != 0 && got.status != http.StatusServiceUnavailable || !sleep(c.t.Context(), pauseAfterFail) {
			return got
		}
	}
}

func (c *crowd) acknowledged() []order {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.fans)
}

// enough takes an order's later order.created for its admission, since the crowd revives none.
func (c *crowd) enough() error {
	waited, admitted := map[string]bool{}, 0
	for _, e := range c.follower.sightings() {
		switch {
		case e.Type == "order.waiting":
			waited[e.OrderID] = true
		case e.Type == "order.created" && waited[e.OrderID]:
			admitted++
		}
	}
	return errors.Join(atLeast("orders", len(c.acknowledged()), neededFans), atLeast("admissions", admitted, neededAdmissions))
}

func (c *crowd) judge(b books) error {
	for _, fan := range c.acknowledged() {
		if !slices.ContainsFunc(b.Orders, func(o order) bool { return o.ID == fan.ID && o.Version >= fan.Version }) {
			return fmt.Errorf("order %s was acknowledged as %+v, and is not listed so", fan.ID, fan.orderState)
		}
	}
	line, err := b.replayLine()
	return errors.Join(err, atLeast("admissions", line.admitted, neededAdmissions))
}

// A replayedLine is what the events say of the scarce SKU.
type replayedLine struct {
	waiting  []order
	free     int64
	admitted int

	settings int             // the first makes the item, and the second starts its sale
	drawn    map[string]bool // the orders that joined in between
}

func (l *replayedLine) started() bool { return l.settings > 1 }

func (l *replayedLine) fits(o order) bool { return l.started() && o.Lines[0].Quantity <= l.free }

// mayAdmit takes any order of the draw for the first in it, since their ranks are secret.
func (l *replayedLine) mayAdmit(o order) bool {
	return o.ID == l.due().ID || l.drawn[o.ID] && l.fits(o)
}

// due returns the earliest order that fits, or the zero order.
func (l *replayedLine) due() order {
	if i := slices.IndexFunc(l.waiting, l.fits); i >= 0 {
		return l.waiting[i]
	}
	return order{}
}

// replayLine returns an error for the first units that went to another order than the one that was due.
func (b books) replayLine() (l replayedLine, _ error) {
	orders := map[string]order{}
	l.drawn = map[string]bool{}
	for _, o := range b.Orders {
		orders[o.ID] = o
	}
	for _, e := range b.Events {
		change, due := e.changes()[scarce][home], l.due()
		switch {
		case e.Type == "stock.set" && e.Stock[0].SKU == scarce:
			l.settings++
		case e.Type == "order.waiting":
			l.waiting = append(l.waiting, orders[e.OrderID])
			l.drawn[e.OrderID] = !l.started()
			continue
		case change.Reserved > 0 && !l.started():
			return l, fmt.Errorf("event %s gives order %s units before the sale", e.ID, e.OrderID)
		case change.Reserved > 0 && l.mayAdmit(orders[e.OrderID]):
			l.admitted++
		case change.Reserved > 0 && due.ID != "":
			return l, fmt.Errorf("event %s gives order %s units that were due to order %s", e.ID, e.OrderID, due.ID)
		}
		l.waiting = slices.DeleteFunc(l.waiting, func(o order) bool { return o.ID == e.OrderID })
		l.free += change.OnHand - change.Reserved
	}
	return l, nil
}

// claimsAreServed returns an error while units lie free that a backorder or a waiting order could have.
func (b books) claimsAreServed() error {
	for _, it := range b.Items {
		stock := modelItem{levels: it.state().Levels, backorderLimit: it.BackorderLimit, backordered: it.Backordered}
		if stock.backordered > 0 && stock.spare() > 0 {
			return fmt.Errorf("%s has spare units, and backorders", it.SKU)
		}
	}
	if line, err := b.replayLine(); err == nil && line.due().ID != "" {
		return fmt.Errorf("order %s fits, and is still waiting", line.due().ID)
	}
	return nil
}

func TestTheCheckerRejectsAJumpInTheLine(t *testing.T) {
	wanting := func(id string, quantity int64) order {
		return order{ID: id, Lines: []line{{SKU: scarce, Quantity: quantity}}}
	}
	takes := func(id string) event {
		return event{Type: "order.created", OrderID: id, Stock: []delta{{SKU: scarce, At: home, Reserved: 1}}}
	}
	joins := func(id string) event { return event{Type: "order.waiting", OrderID: id} }
	set := event{Type: "stock.set", Stock: []delta{{SKU: scarce, At: home}}}
	restock := event{Type: "stock.adjusted", Stock: []delta{{SKU: scarce, At: home, OnHand: 1}}}
	orders := []order{wanting("pair", 2), wanting("first", 1), wanting("second", 1), wanting("third", 1), wanting("new", 1)}
	for name, c := range map[string]struct {
		events []event
		fair   []string
	}{
		"a line":       {[]event{set, set, joins("pair"), joins("first"), joins("second"), joins("third"), restock}, []string{"first"}},
		"a draw":       {[]event{set, joins("pair"), joins("first"), joins("second"), set, joins("third"), restock}, []string{"first", "second"}},
		"an open draw": {[]event{set, joins("first"), restock}, nil},
	} {
		b := books{Orders: orders, Events: c.events}
		if err := b.claimsAreServed(); (err == nil) != (c.fair == nil) {
			t.Errorf("in %s, a unit lies free: got %v", name, err)
		}
		for _, o := range orders {
			b.Events = append(slices.Clip(c.events), takes(o.ID))
			if _, err := b.replayLine(); (err == nil) != slices.Contains(c.fair, o.ID) {
				t.Errorf("in %s, giving the unit to %s: got %v", name, o.ID, err)
			}
		}
	}
}
