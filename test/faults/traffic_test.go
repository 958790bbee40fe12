package faults_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"sync"
	"time"
)

const (
	clientCount     = 9
	shelvesInUse    = 3
	spareShelves    = 40
	shelvesPerBatch = 20

	meanPause      = 50 * time.Millisecond
	pauseAfterFail = 250 * time.Millisecond

	// raceWindow is how close to the end of its hold a late payment is sent, on either side.
	raceWindow = 40 * time.Millisecond

	// deadlineSlack covers a busy machine. That a deadline holds while a store
	// hangs does not rest on it: those faults last until the 503s have come.
	deadlineSlack = 10 * time.Second
)

// traffic is the clients of one run, and what they have seen.
type traffic struct {
	*run
	working sync.WaitGroup
	spares  chan *shelf

	mu       sync.Mutex
	inUse    [shelvesInUse]*shelf
	shelves  []*shelf       // all that have been in use
	outcomes map[string]int // by outcomeOf
}

// startTraffic returns the function that ends the traffic, and waits for its last calls.
func (r *run) startTraffic() (stop func()) {
	tr := &traffic{run: r, spares: make(chan *shelf, spareShelves), outcomes: map[string]int{}}
	r.traffic = tr
	ctx, end := context.WithCancel(r.t.Context())
	tr.working.Go(func() { tr.stockShelves(ctx) })
	for i := range clientCount {
		random := rand.New(rand.NewPCG(r.seed, uint64(i)))
		tr.working.Go(func() { tr.shop(ctx, r.instances[i%len(r.instances)], random) })
	}
	r.t.Cleanup(tr.working.Wait)
	return func() {
		end()
		tr.working.Wait()
	}
}

func (tr *traffic) stockShelves(ctx context.Context) {
	for batch := 0; ctx.Err() == nil; batch++ {
		shelves := tr.stockBatch(batch)
		if shelves == nil {
			sleep(ctx, pauseAfterFail)
		}
		for _, s := range shelves {
			select {
			case tr.spares <- s:
			case <-ctx.Done():
			}
		}
	}
}

// stockBatch gives its shelves up if it fails. To send it again would let a
// first copy that came late reset their counts in the middle of their histories.
func (tr *traffic) stockBatch(batch int) (shelves []*shelf) {
	var items []object
	for i := range shelvesPerBatch {
		s := &shelf{name: fmt.Sprintf("shelf%d.%d", batch, i)}
		shelves = append(shelves, s)
		for sku := range skusPerShelf {
			items = append(items, object{"sku": s.sku(sku), "on_hand": startingOnHand})
		}
	}
	ctx, stop := context.WithTimeout(tr.t.Context(), 2*tr.requestTimeout) // The instance may be frozen.
	defer stop()
	got := send(ctx, tr.instances[batch%len(tr.instances)].URL, message{path: "/v1/stock/batch", body: object{"items": items}})
	if strings.Count(string(got.body), `"outcome":"created"`) != len(items) {
		return nil
	}
	return shelves
}

// shelfAt returns nil while there is none to replace a worn one.
func (tr *traffic) shelfAt(i int) *shelf {
	tr.mu.Lock()
	defer tr.mu.Unlock()
	if tr.inUse[i] == nil || tr.inUse[i].worn() {
		select {
		case tr.inUse[i] = <-tr.spares:
			tr.shelves = append(tr.shelves, tr.inUse[i])
		default:
			return nil
		}
	}
	return tr.inUse[i]
}

// shop is one client. It keeps to one instance, so that a stuck instance holds up only its own.
func (tr *traffic) shop(ctx context.Context, in *instance, random *rand.Rand) {
	for sleep(ctx, between(random, 0, 2*meanPause)) {
		s := tr.shelfAt(random.IntN(shelvesInUse))
		if s == nil || !s.admit(maxInDoubt) {
			continue
		}
		c := tr.call(in, s, s.choose(random))
		switch {
		case !c.Answer.decided():
			sleep(ctx, pauseAfterFail)
		case c.Request.Short && c.commits():
			wait := between(random, shortHold-raceWindow, shortHold+raceWindow) - (c.End - c.Start)
			other := tr.instances[random.IntN(len(tr.instances))]
			tr.working.Go(func() {
				if sleep(ctx, wait) && s.admit(maxInDoubt) {
					tr.call(other, s, request{Verb: pay, Slot: c.Request.Slot, Payment: 1})
				}
			})
		}
	}
}

// call sends a request that the shelf has admitted, and records it. Only the end of the test cuts it short.
func (tr *traffic) call(in *instance, s *shelf, r request) call {
	m := s.message(r)
	c := call{Request: r, Instance: in.index, Start: now()}
	got := send(tr.t.Context(), in.URL, m)
	c.End = now()

	var err error
	if c.Answer, c.OrderID, err = got.answer(); err != nil || got.status == http.StatusInternalServerError {
		tr.t.Errorf("%v answered %s with %v (%v)", in, m.path, got, err)
	}
	if took := c.End - c.Start; took > tr.requestTimeout+deadlineSlack && !in.frozenSince(c.Start) {
		tr.t.Errorf("%v took %v over %s, and its deadline is %v", in, took, m.path, tr.requestTimeout)
	}
	s.finish(c)
	in.note(c)
	tr.mu.Lock()
	defer tr.mu.Unlock()
	tr.outcomes[outcomeOf(c)]++
	return c
}

// commits reports whether the answer proves a commit of the call's own.
func (c call) commits() bool {
	v := c.Request.Verb
	return (v == place || v == adjust) && c.Answer.decided() && c.Answer.Code == "" && !c.Answer.Replayed
}

func outcomeOf(c call) string {
	switch a := c.Answer; {
	case a.Status == 0:
		return "no answer"
	case a.Code != "":
		return string(c.Request.Verb) + ": " + a.Code
	case a.Replayed:
		return string(c.Request.Verb) + ": replayed"
	}
	return string(c.Request.Verb)
}

// neededOutcomes are what a history must hold for its check to mean something.
var neededOutcomes = []string{
	"place", "place: replayed", "place: insufficient_stock", "pay", "pay: order_expired",
	"cancel", "ship", "adjust", "adjust: replayed", "read order", "read stock",
}

const neededOfEach, neededShelves = 3, 12

func (tr *traffic) enough() error {
	tr.mu.Lock()
	defer tr.mu.Unlock()
	for _, outcome := range neededOutcomes {
		if n := tr.outcomes[outcome]; n < neededOfEach {
			return fmt.Errorf("only %d calls ended as %q", n, outcome)
		}
	}
	return atLeast("shelves in use", len(tr.shelves), neededShelves)
}

func between(random *rand.Rand, least, most time.Duration) time.Duration {
	return least + time.Duration(random.Int64N(int64(most-least)))
}

// sleep returns false if ctx ended first.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}
