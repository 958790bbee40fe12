package domain

// An orderCommand is what the writes to an existing order share: a lapsed hold
// ends first, and a receipt makes a repeat harmless.
type orderCommand struct {
	id        OrderID
	identity  identity
	anyStatus bool // whether a repeat succeeds on an order that has ended
	verb      verb
}

// A verb is one thing that can be done to an order that exists.
type verb interface {
	// need asks for more than the order's own draws.
	need(l *Ledger, o *Order, missing *Keys)
	// size estimates more bytes than the order's own.
	size(l *Ledger, o *Order) int
	// decide records the order's next version, if there is one. It reports whether the order shows that it was done before.
	decide(l *Ledger, o *Order) (replayed bool, err error)
}

func newOrderCommand(action string, id OrderID, key string, payload digest, v verb) *orderCommand {
	return &orderCommand{id: id, identity: newIdentity(action, string(id[:]), key, payload.sum()), verb: v}
}

func (c *orderCommand) need(l *Ledger, missing *Keys) {
	expiry(c.id).need(l, missing)
	if o := l.orders.get(c.id); o != nil {
		l.needStepReceipt(c.identity, o, missing)
		l.needErasure(o, missing)
		c.verb.need(l, o, missing)
	}
}

func (c *orderCommand) size(l *Ledger) int {
	o := l.orders.get(c.id)
	return l.orderSize(o) + c.verb.size(l, o)
}

func (c *orderCommand) apply(l *Ledger) (Result, error) {
	o := l.expireIfLapsed(c.id)
	if o == nil {
		return Result{}, NoSuchOrder()
	}
	if r := l.stepReceipt(c.identity, o); r != nil {
		return c.repeat(r, o)
	}
	replayed, err := c.verb.decide(l, o)
	if err != nil {
		return Result{}, err
	}
	l.issueStepReceipt(c.identity, l.orders.get(c.id))
	return Result{Order: *l.orders.get(c.id), Replayed: replayed}, nil
}

func (c *orderCommand) repeat(r *Receipt, o *Order) (Result, error) {
	if r.Fingerprint.short() != c.identity.fingerprint.short() {
		return Result{}, keyReused(o)
	}
	if err := o.checkNotReleased(); err != nil && !c.anyStatus {
		return Result{}, err
	}
	return Result{Order: *o, Replayed: true}, nil
}
