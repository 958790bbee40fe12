package model

import (
	"cmp"
	"slices"
	"strings"
)

type modelOrder struct {
	name, payload, customer string
	lines                   []Line
	locations               []string
	status, paymentRef      string
	version, expires        int64
	charge, seconds         int64
	note                    string
	erased                  bool
	firstBill               string         // what it was when it first became paying
	backorderedAt           map[string]int // by SKU: the number of an event
	modelWait

	components         map[string][]Line      // of each ordered SKU, when it was added
	holds              map[string][]modelHold // by SKU
	counted            map[int]int64          // by limit
	shipments, returns []*modelParcel
}

func (o *modelOrder) is(statuses ...string) bool { return slices.Contains(statuses, o.status) }

func (o *modelOrder) total() (total int64) {
	for _, line := range o.lines {
		total += line.Quantity * line.Price
	}
	return total + o.charge
}

func orderName(c Move) string {
	if c.Ref == "" {
		return "key " + c.Key
	}
	return "reference " + c.Ref
}

// OrderOf returns the number of the order that a move is about, or 0 if there is none.
func (m *Model) OrderOf(c Move) int {
	if c.Kind != "place" && c.Kind != "hold" && c.Kind != "unhold" {
		return c.Order
	}
	name := orderName(c)
	return 1 + slices.IndexFunc(m.orders, func(o *modelOrder) bool { return o.name == name })
}

func (m *Model) place(c Move) string {
	switch {
	case cartOf(c).total() < 0, c.Wait > 0 && (len(amountsOf(c.Lines)) > 1 || c.Locations != nil):
		return "invalid_request"
	case c.Key == "" && c.Ref == "":
		return "idempotency_key_required"
	}
	o := cartOf(c)
	o.name, o.payload, o.expires = orderName(c), c.payload(), m.Now+c.Seconds
	place := func() string {
		i := m.OrderOf(c) - 1
		switch {
		case i >= 0 && m.orders[i].erased && c.Ref == "":
			return "idempotency_key_reused"
		case i >= 0 && m.orders[i].payload != o.payload:
			return "external_ref_reused"
		case i >= 0:
			return m.repeat(m.orders[i], c.Wait > 0)
		}
		status, refusal := "created", m.acquire(o, false)
		if refusal != "" {
			status, refusal = "waiting", m.join(c, o, refusal)
		}
		if refusal != "" {
			return refusal
		}
		m.orders = append(m.orders, o)
		return m.reach(o, status)
	}
	return m.once("place", c, place, place)
}

func (m *Model) repeat(o *modelOrder, readyToWait bool) string {
	m.lapse(o)
	if o.is("expired", "cancelled") || o.is("waiting") && !readyToWait {
		return "order_" + o.status
	}
	return "replayed"
}

func (m *Model) record(o *modelOrder, event string) string {
	o.version++
	return m.emit("order." + event)
}

func (m *Model) reach(o *modelOrder, status string) string {
	o.status = status
	if status == "paying" && o.firstBill == "" {
		o.firstBill = o.bill()
	}
	o.admitted = o.admitted || o.is("created")
	if o.is("expired", "cancelled") {
		o.holds, o.counted = nil, nil
	}
	return m.record(o, status)
}

func (m *Model) lapse(o *modelOrder) {
	if o.is("waiting", "created", "paying") && m.Now >= o.expires || o.is("waiting") && m.saleEnded(o.owed()) {
		m.reach(o, "expired")
	}
}

func (m *Model) releaseHolds() {
	for _, o := range sorted(m.orders, func(a, b *modelOrder) int { return cmp.Compare(a.expires, b.expires) }) {
		if m.Now >= o.expires {
			m.lapse(o)
		}
	}
}

func (m *Model) writeOrder(c Move, write func(Move, *modelOrder) string) string {
	if c.Order == 0 {
		return "not_found"
	}
	o := m.orders[c.Order-1]
	m.lapse(o)
	return m.once(c.Kind+" "+o.name, c, func() string {
		if c.Kind == "cancel" || c.onlyNote() {
			return "replayed"
		}
		return m.repeat(o, false)
	}, func() string { return write(c, o) })
}

var (
	modelStatuses = strings.Fields("created paying paid shipped completed cancelled expired")
	modelSteps    = map[string]string{
		"start-payment": "paying             =                  =                  =                  =                  order_cancelled order_expired",
		"extend":        "created            paying             =                  =                  =                  order_cancelled order_expired",
		"pay":           "paid               paid               =                  =                  =                  order_cancelled order_expired",
		"ship":          "invalid_transition invalid_transition shipped            =                  =                  order_cancelled order_expired",
		"complete":      "invalid_transition invalid_transition invalid_transition completed          =                  order_cancelled order_expired",
		"cancel":        "cancelled          cancelled          order_paid         invalid_transition invalid_transition =               cancelled",
	}
)

func (m *Model) step(c Move, o *modelOrder) string {
	switch {
	case o.is("waiting") && c.Kind == "cancel" && c.isStaleFor(o):
		return "order_changed"
	case o.is("waiting") && c.Kind == "cancel":
		return m.reach(o, "cancelled")
	case o.is("waiting"):
		return "order_waiting"
	}
	cell := strings.Fields(modelSteps[c.Kind])[slices.Index(modelStatuses, o.status)]
	switch {
	case c.Kind == "pay" && cell == "order_expired" && c.Insist && o.admitted:
		cell = "paid"
	case c.Kind == "pay" && cell == "=" && c.PaymentRef != "" && o.paymentRef == "":
		cell = "payment_set"
	case c.Kind == "pay" && cell == "=" && c.PaymentRef != "" && c.PaymentRef != o.paymentRef:
		return "order_paid"
	case c.Kind == "cancel" && len(unitsIn(o.shipments)) > 0:
		return "invalid_transition"
	case c.Kind == "cancel" && cell == "order_paid" && c.Insist:
		cell = "cancelled"
	case cell == "=":
		return "accepted"
	case !slices.Contains(modelStatuses, cell):
		return cell
	case c.Kind == "extend" && m.Now+c.Seconds <= o.expires:
		return "accepted"
	}
	switch {
	case c.isStaleFor(o), cell == "shipped" && c.Version == 0 && slices.ContainsFunc(o.shipments, isVoided):
		return "order_changed"
	case cell == "paid":
		return m.pay(c, o)
	case cell == "payment_set":
		o.paymentRef = c.PaymentRef
		return m.record(o, cell)
	case c.Kind == "extend":
		o.expires = m.Now + c.Seconds
		return m.record(o, "extended")
	case cell == "shipped":
		return m.ship(o, &modelParcel{units: o.unshipped()})
	}
	return m.reach(o, cell)
}

func (m *Model) pay(c Move, o *modelOrder) string {
	if o.erased {
		return "order_expired"
	}
	unchecked := c.Total == nil && c.Version == 0
	if givenOr(c.Total, o.total()) != o.total() || unchecked && o.firstBill != "" && o.firstBill != o.bill() {
		return "order_changed"
	}
	if o.is("expired") {
		if refusal := m.acquire(o, true); refusal != "" {
			return refusal
		}
	}
	o.paymentRef = c.PaymentRef
	return m.reach(o, "paid")
}
