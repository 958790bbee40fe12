package faults_test

import "net/http"

// The model is the API's description of one shelf, written again from the
// outside. It imports nothing of orderd, so it cannot share a mistake with it.

const (
	skusPerShelf   = 2
	slotsPerShelf  = 16 // for orders, and as many for adjustments
	startingOnHand = 8
)

type verb string

const (
	place     verb = "place"
	pay       verb = "pay"
	cancel    verb = "cancel"
	ship      verb = "ship"
	adjust    verb = "adjust"
	readOrder verb = "read order"
	readStock verb = "read stock"
	expire    verb = "expire" // orderd's own doing, known from its event
)

func (v verb) writes() bool { return v != readOrder && v != readStock }

// A request that equals an earlier one is its repeat.
type request struct {
	Verb    verb
	Slot    int                 // which order, or which adjustment
	Units   [skusPerShelf]int64 `json:",omitzero"` // place
	Short   bool                `json:",omitzero"` // place: the hold lapses during the run
	Payment int                 `json:",omitzero"` // pay
	SKU     int                 `json:",omitzero"` // adjust, read stock
	Delta   int64               `json:",omitzero"` // adjust
}

type answer struct {
	Status   int        // 0 if none came
	Code     string     `json:",omitzero"`
	Replayed bool       `json:",omitzero"`
	Order    orderState `json:",omitzero"`
	Item     counts     `json:",omitzero"`
}

// unknown reports whether the request may or may not have been carried out.
func (a answer) unknown() bool { return a.Status == 0 || a.Code == "unavailable" }

// decided reports whether the answer says anything about the shelf.
func (a answer) decided() bool { return !a.unknown() && a.Code != "overloaded" }

type orderState struct {
	Status  string `json:"status"` // empty if there is no such order
	Version int    `json:"version"`
}

type counts struct {
	OnHand   int64 `json:"on_hand"`
	Reserved int64 `json:"reserved"`
}

type modelOrder struct {
	orderState
	units   [skusPerShelf]int64
	short   bool
	payment int
}

// A model holds no pointers, so a copy is a new state and == compares two.
type model struct {
	stock    [skusPerShelf]counts
	orders   [slotsPerShelf]modelOrder
	adjusted [slotsPerShelf]bool
}

func newModel() (m model) {
	for sku := range m.stock {
		m.stock[sku].OnHand = startingOnHand
	}
	return m
}

// apply carries the request out, and returns the only answer that is right.
func (m *model) apply(r request) answer {
	switch r.Verb {
	case readStock:
		return answer{Status: http.StatusOK, Item: m.stock[r.SKU]}
	case adjust:
		return m.adjust(r)
	case place:
		return m.place(r)
	}
	o := &m.orders[r.Slot]
	if o.Status == "" {
		return answer{Status: http.StatusNotFound, Code: "not_found"}
	}
	if code := m.step(o, r); code != "" {
		return refusal(code, o.orderState)
	}
	return answer{Status: http.StatusOK, Order: o.orderState}
}

func refusal(code string, about orderState) answer {
	return answer{Status: http.StatusConflict, Code: code, Order: about}
}

func (m *model) adjust(r request) answer {
	item, repeat := &m.stock[r.SKU], m.adjusted[r.Slot]
	if !repeat {
		if item.OnHand+r.Delta < 0 {
			return refusal("insufficient_stock", orderState{})
		}
		item.OnHand += r.Delta
		m.adjusted[r.Slot] = true
	}
	return answer{Status: http.StatusOK, Replayed: repeat, Item: *item}
}

func (m *model) place(r request) answer {
	o := &m.orders[r.Slot]
	switch o.Status {
	case "":
	case "cancelled", "expired":
		return refusal("order_"+o.Status, o.orderState)
	default:
		return answer{Status: http.StatusCreated, Replayed: true, Order: o.orderState}
	}
	for sku, units := range r.Units {
		if units > max(0, m.stock[sku].OnHand-m.stock[sku].Reserved) {
			return refusal("insufficient_stock", orderState{})
		}
	}
	for sku, units := range r.Units {
		m.stock[sku].Reserved += units
	}
	*o = modelOrder{orderState: orderState{"created", 1}, units: r.Units, short: r.Short}
	return answer{Status: http.StatusCreated, Order: o.orderState}
}

// step returns the code of a refusal, or "".
func (m *model) step(o *modelOrder, r request) string {
	switch string(r.Verb) + " " + o.Status {
	case "pay created":
		o.payment = r.Payment
		o.become("paid")
	case "pay paid", "pay shipped":
		if r.Payment != o.payment {
			return "order_paid"
		}
	case "ship paid":
		for sku, units := range o.units {
			m.stock[sku].OnHand = max(0, m.stock[sku].OnHand-units)
		}
		m.release(o, "shipped")
	case "cancel created":
		m.release(o, "cancelled")
	case "cancel expired":
		o.become("cancelled")
	case "expire created":
		if !o.short {
			return "invalid_transition"
		}
		m.release(o, "expired")
	case "cancel paid":
		return "order_paid"
	case "pay cancelled", "pay expired", "ship cancelled", "ship expired":
		return "order_" + o.Status
	case "ship created", "cancel shipped", "expire paid", "expire shipped", "expire cancelled", "expire expired":
		return "invalid_transition"
	}
	return ""
}

func (m *model) release(o *modelOrder, status string) {
	for sku, units := range o.units {
		m.stock[sku].Reserved -= units
	}
	o.become(status)
}

func (o *modelOrder) become(status string) { o.orderState = orderState{status, o.Version + 1} }
