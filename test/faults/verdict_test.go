package faults_test

import (
	"errors"
	"fmt"
	"math"
	"net/http"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/orderd/orderd/internal/testkit/testbed"
)

// resendUnanswered does what callers are told to do. The answers join the
// history, where a request that took effect twice cannot be explained.
func (r *run) resendUnanswered() {
	var senders errgroup.Group
	senders.SetLimit(clientCount)
	for i, s := range r.traffic.shelves {
		senders.Go(func() (err error) {
			for _, c := range s.calls() {
				if c.openEnded() && err == nil {
					err = r.resend(r.instances[i%len(r.instances)], s, c.Request)
				}
			}
			return err
		})
	}
	r.must(senders.Wait())
}

func (r *run) resend(in *instance, s *shelf, again request) error {
	return r.retry(func() error {
		s.admit(math.MaxInt)
		if r.traffic.call(in, s, again).Answer.decided() {
			return nil
		}
		sleep(r.t.Context(), time.Second)
		return fmt.Errorf("%s: %+v is still not answered", s.name, again)
	})
}

// closeBooks waits until orderd has released the short holds unasked, and nothing changes any more.
func (r *run) closeBooks() (b books) {
	ctx, url := r.t.Context(), r.anyInstance().URL
	r.await("the store to come to rest", func() error {
		sleep(ctx, shortHold)
		followed := len(r.follower.sightings())
		var errs [3]error
		b.Orders, errs[0] = readAll[order](ctx, url, "/v1/orders")
		b.Items, errs[1] = readAll[item](ctx, url, "/v1/stock")
		b.Events, errs[2] = readAll[event](ctx, url, "/v1/events")
		if r.t.Failed() { // The follower may have stopped, and the histories are still worth judging.
			return errors.Join(errs[:]...)
		}
		return errors.Join(errors.Join(errs[:]...), atLeast("events followed", followed, len(b.Events)), b.holdsAreReleased(), b.claimsAreServed())
	})
	return b
}

// holdsAreReleased passes over a hold that was made while a clock was far ahead, as it does a long one.
func (b books) holdsAreReleased() error {
	for _, o := range b.Orders {
		if o.Status == "created" && time.Until(o.ExpiresAt) < clockJump/2 {
			return fmt.Errorf("order %s is held until %v", o.ID, o.ExpiresAt)
		}
	}
	return nil
}

// judge returns the number of operations that Porcupine has checked.
func (r *run) judge(b books) (checked int) {
	if err := b.balance(); err != nil {
		r.t.Errorf("the books do not balance: %v", err)
	}
	seen := r.follower.sightings()
	if err := b.matchFollower(seen); err != nil {
		r.t.Error(err)
	}
	if err := r.crowd.judge(b); err != nil {
		r.t.Errorf("the line: %v", err)
	}
	unasked := slices.DeleteFunc(seen, func(e sighting) bool { return unaskedVerbs[e.Type] == "" })
	for _, s := range r.traffic.shelves {
		s.history = slices.Concat(s.history, s.unaskedCalls(unasked), s.lastReads(b))
		checked += len(operations(s.history))
		if err := s.keptItsOrders(b); err != nil {
			r.t.Errorf("%s: %v", s.name, err)
		}
		if err := linearizable(s.layout, s.history); err != nil {
			r.t.Errorf("%s: %v", s.name, err)
			r.suspects = append(r.suspects, s)
		}
	}
	return checked
}

var unaskedVerbs = map[string]verb{"order.expired": expire, "order.partly_filled": fill, "order.backorder_filled": fill}

// unaskedCalls makes a call of each expiry and fill, which came after its order was first
// sent and before its event was seen. The model has no other way to expire or fill an
// order, so one that happens twice, or with no event, fails the check.
func (s *shelf) unaskedCalls(events []sighting) (calls []call) {
	for _, e := range events {
		c := call{Answer: answer{Status: http.StatusOK, Order: orderState{Version: e.OrderVersion}}, Start: e.Seen, End: e.Seen}
		for _, earlier := range s.history {
			if earlier.Request.Verb == place && s.customer(earlier.Request.Slot) == e.CustomerID {
				c.Request, c.Start = request{Verb: unaskedVerbs[e.Type], Slot: earlier.Request.Slot}, min(c.Start, earlier.Start)
			}
		}
		if c.Request.Verb != "" {
			calls = append(calls, c)
		}
	}
	return calls
}

// lastReads makes calls of the final lists, so that the history must lead to just what they hold.
func (s *shelf) lastReads(b books) (calls []call) {
	read := func(r request, a answer) {
		calls = append(calls, call{Request: r, Answer: a, Start: now(), End: now()})
	}
	for sku := range s.layout.skus() {
		read(request{Verb: readStock, SKU: sku}, answer{Status: http.StatusOK, Item: b.stateOf(s.sku(sku))})
	}
	for slot := range s.placements {
		a := answer{Status: http.StatusNotFound, Code: "not_found"}
		if o := b.orderOf(s.customer(slot)); o.ID != "" {
			a = answer{Status: http.StatusOK, Order: o.orderState, Contents: o.contents()}
		}
		read(request{Verb: readOrder, Slot: slot}, a)
	}
	return calls
}

func (s *shelf) keptItsOrders(b books) error {
	for _, c := range s.history {
		if c.OrderID != "" && c.OrderID != b.orderOf(s.customer(c.Request.Slot)).ID {
			return fmt.Errorf("order %s was acknowledged to %s, and is not listed", c.OrderID, s.customer(c.Request.Slot))
		}
	}
	return nil
}

// audit stops the instances first, because the embedded store has one user at a time.
func (r *run) audit() {
	for _, in := range r.instances {
		in.Kill()
	}
	stdout, stderr, exitCode := testbed.Run(r.t, "", append([]string{"audit"}, r.storeFlags...)...)
	if exitCode != 0 {
		r.t.Errorf("orderd audit exited with %d:\n%s%s", exitCode, stdout, stderr)
	}
}
