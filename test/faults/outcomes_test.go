package faults_test

import (
	"fmt"
	"slices"
)

// neededOutcomes say how often a run must have seen each outcome for its check to mean something.
// A slow machine retires its shelves sooner, so what takes several steps or a race is needed only once.
var neededOutcomes = map[int][]string{
	3: {
		"place", "place: replayed", "place: insufficient_stock", "pay", "cancel", "ship",
		"adjust", "adjust: replayed", "read order", "read stock",
		"amend", "amend: order_changed", "add shipment", "transfer", heldApart,
	},
	1: {
		"pay: order_expired", "pay: order_changed", "amend: order_expired", "amend: insufficient_stock",
		"add shipment: replayed", "add shipment: quantity_exceeded", partlyShipped, hungUp,
		"add return", "add return: replayed", "add return: quantity_exceeded",
		"hold cart", "void",
		"transfer: replayed", "transfer: insufficient_stock", heldWhereNamed, heldBundle, backordered,
	},
}

const neededShelves = 12

const (
	hungUp         = "the reply to a notice was lost"
	partlyShipped  = "part of an order shipped"
	heldApart      = "held at several locations"
	heldWhereNamed = "held at named locations"
	heldBundle     = "held a bundle"
	backordered    = "backordered"
)

func outcomesOf(c call) []string {
	name := string(c.Request.Verb)
	switch a := c.Answer; {
	case c.HungUp:
		return []string{hungUp}
	case a.Status == 0:
		return []string{"no answer"}
	case a.Code != "":
		return []string{name + ": " + a.Code}
	case a.Replayed:
		return []string{name + ": replayed"}
	case c.Request.Verb == addShipment && a.Order.Status == "paid":
		return []string{name, partlyShipped}
	case c.Request.Verb == place, c.Request.Verb == amend:
		return append(kindsOfHold(a.Contents), name)
	}
	return []string{name}
}

func kindsOfHold(c contents) (kinds []string) {
	var all []hold
	for _, held := range c.Held {
		all = append(all, held.list()...)
	}
	for kind, shown := range map[string]bool{
		heldApart:      slices.ContainsFunc(all, func(h hold) bool { return h.At != all[0].At }),
		heldWhereNamed: len(all) > 0 && len(c.Locations.list()) > 0,
		heldBundle:     len(c.Held[bundle].list()) > 0,
		backordered:    slices.ContainsFunc(all, func(h hold) bool { return h.Backordered > 0 }),
	} {
		if shown {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}

func (tr *traffic) enough() error {
	tr.mu.Lock()
	defer tr.mu.Unlock()
	for needed, names := range neededOutcomes {
		for _, name := range names {
			if n := tr.outcomes[name]; n < needed {
				return fmt.Errorf("only %d calls ended as %q", n, name)
			}
		}
	}
	return atLeast("shelves in use", len(tr.shelves), neededShelves)
}
