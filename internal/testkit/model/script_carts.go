package model

import "strconv"

const (
	cartKinds    = ",hold,hold,hold,hold,hold,hold,hold,hold,hold,hold,unhold,unhold,start-payment,start-payment"
	erasureKinds = "place,place,hold,hold,hold,unhold,put,put,wait,release,pay,pay,ship,ship,ship,cancel,cancel,cancel," +
		"amend,amend,shipment,return,void,erase,erase,erase"
	voidKinds = ",void,void,void,void,ship,pay"
)

// cart draws on few references, which other moves use too, and mostly keeps to what the order has.
func (a *Author) cart(c *Move) {
	a.place(c)
	c.Wait = 0
	c.Key, c.Ref = "", a.cartRef()
	o := &modelOrder{}
	if n := a.model.OrderOf(*c); n > 0 {
		o = a.model.orders[n-1]
	}
	c.Version = a.version(o)
	switch {
	case c.Kind == "unhold":
		*c = Move{Kind: c.Kind, Ref: c.Ref, Version: c.Version}
	case o.lines != nil && a.oneIn(3):
		c.Customer, c.Lines, c.Locations, c.Seconds = o.customer, o.lines, o.locations, o.seconds
		c.Charge, c.Note = new(o.charge), new(o.note)
	}
}

func (a *Author) cartRef() string { return strconv.Itoa(len(a.model.orders)/3 + a.random.IntN(3)) }

// version is mostly left out.
func (a *Author) version(o *modelOrder) int64 { return pick(a, 0, 0, 0, 0, o.version, o.version, 1) }

func (a *Author) extras(c *Move) {
	c.Charge, c.Note = sometimes[int64](a, 2, 0, 3, 3, -4), sometimes(a, 3, "", "gift", "Gift")
}

// aimWithExtras adds to a move on an order what only a cart's theme has.
func (a *Author) aimWithExtras(c *Move, o *modelOrder) {
	switch c.Kind {
	case "void":
		c.Version = pick(a, o.version, o.version, o.version, o.version, 1)
		if len(o.shipments) > 0 {
			c.Ref = pick(a, o.shipments...).ref
		}
	case "amend":
		a.extras(c)
		c.Customer = pick(a, "", "", pick(a, Customers...))
		if a.oneIn(4) {
			c.Lines, c.Locations, c.Charge, c.Customer, c.Note = nil, nil, nil, "", new(pick(a, "", "gift", "late"))
		}
	default:
		c.Version = a.version(o)
	}
}
