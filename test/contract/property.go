package contract

import (
	"flag"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"pgregory.net/rapid"

	"github.com/orderd/orderd/domain"
)

const (
	scripts        = 3
	movesPerScript = 90
)

// propertyChecks play one random script each. They take examples from rapid,
// and leave out its shrinking, which would replay a script against a server
// hundreds of times. The flag -rapid.seed chooses other scripts.
var propertyChecks = listOf(scripts, func(i int) check {
	return check{fmt.Sprint("ModelScript", i), inShop(func(s *shop) {
		seed, err := strconv.Atoi(flag.Lookup("rapid.seed").Value.String())
		must(s, "read -rapid.seed", err)
		s.playScript(script.Example(seed*scripts + i))
	})}
})

// evenly picks without the bias towards early values that rapid's own choices have.
func evenly[T any](t *rapid.T, label string, values ...T) T {
	n := 0
	for range 10 {
		if n *= 2; rapid.Bool().Draw(t, label) {
			n++
		}
	}
	return values[n%len(values)]
}

// orderNames serve as keys and as references. A third of them are left out.
var orderNames = append(make([]string, 12), listOf(24, strconv.Itoa)...)

// moves draws from few names and small numbers, so that keys collide and stock runs out.
var moves = rapid.Custom(func(t *rapid.T) move {
	sku := func() string { return evenly(t, "sku", "A", "A", "A", "A", "a", "a", "a", "b") }
	c := move{
		kind: evenly(t, "kind", "place", "place", "place", "place", "place", "place", "put", "put", "put", "adjust", "delete", "wait", "wait", "release",
			"start-payment", "extend", "pay", "pay", "pay", "ship", "ship", "complete", "cancel", "cancel"),
		key: evenly(t, "key", "", "k", "K"), order: evenly(t, "order", 0, 0, 0, 1, 1, 2, 3),
	}
	switch c.kind {
	case "place":
		c.key, c.ref = evenly(t, "key", orderNames...), evenly(t, "ref", orderNames...)
		c.customer, c.seconds = evenly(t, "customer", "ann", "ann", "Ann"), evenly[int64](t, "hold", 1, 1, 3, 60)
		c.lines = listOf(evenly(t, "lines", 1, 1, 1, 2), func(int) modelLine { return modelLine{sku(), evenly[int64](t, "quantity", 1, 1, 1, 2)} })
	case "put":
		c.sku, c.onHand = sku(), evenly[int64](t, "on hand", -1, 1, 4, 9)
		c.expected, c.limit = evenly[int64](t, "expected", -1, -1, -1, 4), evenly[int64](t, "limit", -1, 0, 1, 3)
	case "adjust", "delete":
		c.sku, c.delta = sku(), evenly[int64](t, "delta", -5, -1, 0, 2)
	case "wait", "extend":
		c.seconds = evenly[int64](t, "seconds", 1, 2, 3)
	case "pay":
		c.paymentRef, c.insist = evenly(t, "payment", "", "p", "P"), rapid.Bool().Draw(t, "reacquire")
	case "cancel":
		c.insist = rapid.Bool().Draw(t, "allow paid")
	}
	return c
})

// script stocks two SKUs and goes on at random. A fifth of its moves are earlier ones, sent again.
var script = rapid.Custom(func(t *rapid.T) []move {
	script := []move{{kind: "put", sku: "A", onHand: 4, expected: -1, limit: -1}, {kind: "put", sku: "a", onHand: 4, expected: -1, limit: 2}}
	for len(script) < movesPerScript {
		if evenly(t, "again", true, false, false, false, false) {
			script = append(script, evenly(t, "earlier move", script...))
		} else {
			script = append(script, moves.Draw(t, "move"))
		}
	}
	return script
})

// playScript compares every answer with the model's, and all that is stored after every few moves.
func (s *shop) playScript(script []move) {
	m := &model{items: map[string]*modelItem{}, payloads: map[string]string{}}
	var (
		ids    []domain.OrderID
		played []string
	)
	defer func() {
		if s.Failed() {
			s.Logf("the moves so far:\n%s", strings.Join(played, "\n"))
		}
	}()
	for n, c := range script {
		var id domain.OrderID
		if i := m.target(c); i >= 0 {
			id = ids[i]
		}
		got, want := s.play(c, id), outcome(m.play(c))
		played = append(played, fmt.Sprintf("%+v: %s", c, got.outcome))
		if s.is(want, got); c.kind == "place" && want == accepted {
			ids = append(ids, got.Order.ID)
		}
		if n%8 == 0 {
			equal(s, "the state", s.state(), m.state())
		}
	}
	equal(s, "the state", s.state(), m.state())
}

func (s *shop) play(c move, id domain.OrderID) reply {
	switch c.kind {
	case "wait":
		s.pass(time.Duration(c.seconds) * time.Second)
		return reply{outcome: accepted}
	case "release":
		return replyOf(domain.Result{}, s.next().ReleaseHolds(s.ctx))
	case "place":
		lines := each(c.lines, func(l modelLine) domain.Line { return units(l.quantity, l.sku) })
		return s.place(domain.OrderRequest{Key: c.key, ExternalRef: c.ref, CustomerID: c.customer, Lines: lines, HoldSeconds: &c.seconds})
	case "put":
		return s.put(domain.StockRequest{Key: c.key, SKU: c.sku, OnHand: stated(c.onHand), ExpectedOnHand: stated(c.expected), LimitPerCustomer: stated(c.limit)})
	case "adjust":
		return s.adjust(c.key, c.sku, c.delta)
	case "delete":
		return replyOf(s.next().RemoveStock(s.ctx, s.tenant, domain.RemovalRequest{Key: c.key, SKU: c.sku}))
	}
	return s.advance(domain.StepRequest{
		Key: c.key, OrderID: id, Step: domain.Step(c.kind), HoldSeconds: c.seconds, PaymentRef: c.paymentRef,
		Reacquire: c.insist && c.kind == "pay", AllowPaid: c.insist && c.kind == "cancel",
	})
}

func stated(n int64) *int64 {
	if n < 0 {
		return nil
	}
	return &n
}

// state describes what is stored, as [model.state] does.
func (s *shop) state() []string {
	v := s.view()
	lines := each(v.allItems(), func(i domain.Item) string { return describeItem(i.SKU, i.OnHand, i.Reserved, i.LimitPerCustomer) })
	for _, o := range slices.Backward(v.allOrders()) {
		var expires int64
		if !o.ExpiresAt.IsZero() {
			expires = int64(o.ExpiresAt.Sub(s.start).Seconds())
		}
		lines = append(lines, describeOrder(o.CustomerID, string(o.Status), o.PaymentRef, o.Version, expires))
	}
	return append(lines, fmt.Sprint(v.load(domain.Keys{}).Feed.Last, " events"))
}
