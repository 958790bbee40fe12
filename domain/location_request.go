package domain

import (
	"cmp"
	"fmt"
)

// A LocationRequest creates or changes a location. A nil field stays as it is.
type LocationRequest struct {
	Key      string // the idempotency key; optional
	ID       string
	Priority *int64 // 0 for a new location
	Sells    *bool  // true for a new location
}

// Command checks the request's form and returns the command that sets the location.
func (r LocationRequest) Command() (Command, error) {
	id, idErr := CleanName("id", r.ID)
	if err := cmp.Or(checkKey(r.Key), idErr, checkPriority(r.Priority)); err != nil {
		return nil, err
	}
	payload := digest{}.optional(r.Priority).optionalFlag(r.Sells)
	priority, sells := copyOf(r.Priority), copyOf(r.Sells)
	set := func(l *Ledger) error {
		before, exists := l.directory.present().byID[id]
		if !exists && len(l.directory.present().all) >= MaxLocations {
			return Invalid("a tenant has at most %d locations: remove one first", MaxLocations)
		}
		after := before
		if !exists {
			after = Location{ID: id, Sells: true}
		}
		after.Priority = valueOr(priority, after.Priority)
		after.Sells = valueOr(sells, after.Sells)
		if after != before {
			l.directory.save(after)
		}
		if after.Sells != before.Sells && (id == DefaultLocation || after.Levels > 0) {
			l.reviewAll()
		}
		return nil
	}
	return &locationCommand{id: id, identity: newIdentity("set location", id, r.Key, payload.sum()), decide: set}, nil
}

// A LocationRemovalRequest removes a location at which no item has a level.
type LocationRemovalRequest struct {
	Key string // the idempotency key; optional
	ID  string
}

// Command checks the request's form and returns the command that removes the location.
func (r LocationRemovalRequest) Command() (Command, error) {
	id, idErr := CleanName("id", r.ID)
	if err := cmp.Or(checkKey(r.Key), idErr); err != nil {
		return nil, err
	}
	remove := func(l *Ledger) error {
		if err := l.directory.present().check(id); err != nil {
			return err
		}
		if id == DefaultLocation {
			return &Refusal{
				Code:   LocationInUse,
				Detail: "the default location always exists: set its sells to false to stop selling from it",
			}
		}
		if levels := l.directory.present().byID[id].Levels; levels > 0 {
			detail := fmt.Sprintf("items have a level at this location, %d in all: remove those levels first", levels)
			return &Refusal{Code: LocationInUse, Detail: detail}
		}
		l.directory.remove(id)
		return nil
	}
	identity := newIdentity("remove location", id, r.Key, digest{}.sum())
	return &locationCommand{id: id, identity: identity, removing: true, decide: remove}, nil
}

// A locationCommand is what the writes to a location share.
type locationCommand struct {
	id       string
	identity identity
	removing bool
	decide   func(l *Ledger) error
}

func (c *locationCommand) need(l *Ledger, missing *Keys) { l.receipts.need(c.identity, missing) }

func (c *locationCommand) size(*Ledger) int { return stockSize(c.id) }

func (c *locationCommand) apply(l *Ledger) (Result, error) {
	receipt := l.receipts.live(c.identity, l.now)
	switch {
	case receipt == nil:
		if err := c.decide(l); err != nil {
			return Result{}, err
		}
		l.receipts.issueForStock(c.identity, c.id, l.policy.stockReceiptExpiry(0, l.now))
	case receipt.Fingerprint != c.identity.fingerprint:
		return Result{}, keyReused(nil)
	}
	if c.removing {
		return Result{Replayed: receipt != nil}, nil
	}
	return Result{Location: l.directory.present().byID[c.id], Replayed: receipt != nil}, l.directory.present().check(c.id)
}
