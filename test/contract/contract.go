// Package contract is the test suite that every adapter passes. It checks the
// doc comments of package ports, and the use cases of package app on top of them.
//
// An adapter joins by saying how to make an empty store and open handles on it:
//
//	func TestContract(t *testing.T) {
//		contract.Run(t, func(t *testing.T) func() (ports.Store, error) {
//			config := emptyStore(t)
//			return func() (ports.Store, error) { return Open(t.Context(), config) }
//		})
//	}
//
// The store's clock must be within a quarter of a second of this machine's.
package contract

import (
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/orderd/orderd/ports"
)

// A Backend makes a new, empty store, and returns the function that opens one
// more handle on it. Handles should share as little as two processes would. The
// suite closes each of them once.
type Backend func(t *testing.T) (open func() (ports.Store, error))

// Run checks a [ports.Store]. Most of its subtests share one store, each as a tenant of its own.
func Run(t *testing.T, backend Backend) { run(t, backend, func(string) bool { return true }) }

// RunAgain is for a store that passes [Run], and is now reached in another way, such as through a lock.
// It leaves out the long checks that have one caller at a time, and try only how a store keeps and finds records.
func RunAgain(t *testing.T, backend Backend) {
	run(t, backend, func(name string) bool {
		starts := func(prefix string) bool { return strings.HasPrefix(name, prefix) }
		return !starts("Largest/") && !starts("Finding/") && !starts("SameAnswers/ModelScriptOf")
	})
}

// run chooses checks by their names, such as "Lists/EventsAreInOrder".
func run(t *testing.T, backend Backend, chosen func(name string) bool) {
	site := newSite(t, backend)
	for _, subject := range subjects {
		subject.checks = only(subject.checks, func(c check) bool { return chosen(subject.name + "/" + c.name) })
		if len(subject.checks) > 0 {
			t.Run(subject.name, func(t *testing.T) { subject.run(t, site) })
		}
	}
	t.Run("Receipts", func(t *testing.T) {
		runReceipts(t, site.stores[0], site.stores[1], site.stores[2])
	})
	if chosen("Archive") {
		t.Run("Archive", func(t *testing.T) { subject{checks: archiveChecks, serial: true}.run(t, newSite(t, backend)) })
	}
	if chosen("Serving") {
		t.Run("Serving", func(t *testing.T) { aStoreServesAShopsWholeLife(newSite(t, backend).scene(t)) })
	}
}

var subjects = []subject{
	{name: "Update", checks: updateChecks},
	{name: "Sessions", checks: sessionChecks},
	{name: "Purge", checks: purgeChecks},
	{name: "Lists", checks: listChecks},
	{name: "Format", checks: slices.Concat(documentChecks, format2Checks)},

	// The nine promises.
	{name: "NoOversell", checks: oversellChecks},
	{name: "NoDuplicate", checks: duplicateChecks},
	{name: "OneWrite", checks: oneWriteChecks},
	{name: "AHoldEndsOnce", checks: holdChecks},
	{name: "GuardsAreForSafety", checks: slices.Concat(guardChecks, guessChecks)},
	{name: "EveryRequestEndsByItsDeadline", checks: deadlineChecks, serial: true},
	{name: "SameAnswers", checks: slices.Concat(sameAnswerChecks, propertyChecks)},
	{name: "NothingAcknowledgedIsLost", checks: durabilityChecks},
	{name: "NobodyJumps", checks: lineChecks},

	{name: "Stock", checks: stockChecks},
	{name: "CustomerLimits", checks: customerLimitChecks},
	{name: "OrdersThatChange", checks: changeChecks},
	{name: "Carts", checks: slices.Concat(cartChecks, voidChecks)},
	{name: "Erasing", checks: erasureChecks},
	{name: "RealStock", checks: realStockChecks},
	{name: "Paging", checks: pagingChecks},
	{name: "Finding", checks: slices.Concat(findingChecks, indexChecks)},
	{name: "Retention", checks: retentionChecks},
	{name: "Largest", checks: slices.Concat(largestChecks, limitChecks), serial: true},
}

// A subject is a group of checks. Most checks spend their time waiting for a
// server, so a few run at once.
type subject struct {
	name   string
	checks []check

	serial bool // for checks that keep a core busy, or that depend on timing
}

type check struct {
	name string
	run  func(*scene)
}

const checksAtOnce = 4

// run does without [testing.T.Parallel], which would let subjects overlap, and tie their pace to the number of cores.
func (s subject) run(t *testing.T, site *site) {
	seats := make(chan struct{}, checksAtOnce)
	if s.serial {
		seats = make(chan struct{}, 1)
	}
	var running sync.WaitGroup
	for _, c := range s.checks {
		seats <- struct{}{}
		running.Go(func() {
			defer func() { <-seats }()
			t.Run(c.name, func(t *testing.T) { c.run(site.scene(t)) })
		})
	}
	running.Wait()
}
