package faults_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

const (
	clientCount     = 9
	shelvesInUse    = 3
	spareShelves    = 40
	shelvesPerBatch = 20

	meanPause      = 50 * time.Millisecond
	pauseAfterFail = 250 * time.Millisecond

	// raceWindow is how close to the end of its hold a late payment or edit is sent, on either side.
	raceWindow = 40 * time.Millisecond

	// One notice in noticesPerHangUp has a sender that hangs up within hangUpWithin, which is often in mid-commit.
	noticesPerHangUp = 8
	hangUpWithin     = 5 * time.Millisecond

	// One parcel in parcelsPerVoid is voided at once. Left to chance, most voids would come too late.
	parcelsPerVoid = 4

	// deadlineSlack covers a busy machine. That a deadline holds while a store
	// hangs does not rest on it: those faults last until the 503s have come.
	deadlineSlack = 10 * time.Second
)

// traffic is the clients of one run, and what they have seen.
type traffic struct {
	*run
	working sync.WaitGroup
	spares  chan *shelf
	calls   atomic.Int64

	mu       sync.Mutex
	inUse    [shelvesInUse]*shelf
	shelves  []*shelf       // all that have been in use
	outcomes map[string]int // by outcomesOf
}

// startTraffic returns the function that ends the traffic, and waits for its last calls.
func (r *run) startTraffic() (stop func()) {
	tr := &traffic{run: r, spares: make(chan *shelf, spareShelves), outcomes: map[string]int{}}
	r.traffic = tr
	for at := range priorities {
		r.await("the location "+at.String(), func() error {
			return send(r.t.Context(), r.instances[0].URL, at.setting()).expect(http.StatusOK)
		})
	}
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
		s := &shelf{name: fmt.Sprintf("shelf%d.%d", batch, i), layout: []layout{plainLayout, spreadLayout}[i%2]}
		shelves = append(shelves, s)
		items = append(items, s.stockEntries()...)
	}
	ctx, stop := context.WithTimeout(tr.t.Context(), 2*tr.requestTimeout) // The instance may be frozen.
	defer stop()
	got := send(ctx, tr.instances[batch%len(tr.instances)].URL, message{path: "/v1/stock/batch", body: object{"items": items}})
	if strings.Count(string(got.body), `"outcome"`) != len(items) {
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
		requests := s.choose(random)
		for _, rival := range requests[1:] {
			tr.callAfter(ctx, 0, tr.pickInstance(random), s, rival)
		}
		r := requests[0]
		var c call
		if r.Verb.isNotice() && random.IntN(noticesPerHangUp) == 0 {
			c = tr.hangUp(in, s, r, between(random, 0, hangUpWithin))
		} else {
			c = tr.call(in, s, r)
		}
		tr.followUp(ctx, s, c, random)
		if !c.Answer.decided() && !c.HungUp {
			sleep(ctx, pauseAfterFail)
		}
	}
}

// followUp sends a notice again if it got no answer, voids some parcels, and races the end of a short hold.
func (tr *traffic) followUp(ctx context.Context, s *shelf, c call, random *rand.Rand) {
	switch {
	case c.Request.Verb.isNotice() && !c.Answer.decided():
		tr.callAfter(ctx, between(random, 0, meanPause), tr.pickInstance(random), s, c.Request)
	case c.Request.Verb == addShipment && c.commits() && !s.layout.spread() && random.IntN(parcelsPerVoid) == 0:
		voiding := request{Verb: void, Slot: c.Request.Slot, Version: c.Answer.Order.Version, Ref: c.Request.Ref}
		tr.callAfter(ctx, 0, tr.pickInstance(random), s, voiding)
	case c.Request.Short && c.commits():
		for _, late := range s.chooseLate(c.Request.Slot, random) {
			wait := between(random, shortHold-raceWindow, shortHold+raceWindow) - (c.End - c.Start)
			tr.callAfter(ctx, wait, tr.pickInstance(random), s, late)
		}
	}
}

func (tr *traffic) pickInstance(random *rand.Rand) *instance {
	return tr.instances[random.IntN(len(tr.instances))]
}

// callAfter does not hold up the client. It drops the request if the shelf has no room by then.
func (tr *traffic) callAfter(ctx context.Context, wait time.Duration, in *instance, s *shelf, r request) {
	tr.working.Go(func() {
		if sleep(ctx, wait) && s.admit(maxInDoubt) {
			tr.call(in, s, r)
		}
	})
}

// hangUp sends a request that the shelf has admitted, and takes no answer, however soon it comes.
func (tr *traffic) hangUp(in *instance, s *shelf, r request, after time.Duration) call {
	ctx, stop := context.WithTimeout(tr.t.Context(), after)
	defer stop()
	c := call{Request: r, HungUp: true, Instance: in.index, Start: now()}
	send(ctx, in.URL, s.message(r))
	c.End = now()
	tr.record(in, s, c)
	return c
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
	tr.record(in, s, c)
	return c
}

func (tr *traffic) record(in *instance, s *shelf, c call) {
	s.finish(c)
	in.note(c)
	tr.calls.Add(1)
	tr.mu.Lock()
	defer tr.mu.Unlock()
	for _, seen := range outcomesOf(c) {
		tr.outcomes[seen]++
	}
}

// commits reports whether the answer proves a commit of the call's own.
func (c call) commits() bool {
	v := c.Request.Verb
	return (v == place || v == adjust || v == transfer || v.isNotice()) && c.Answer.succeeded() && !c.Answer.Replayed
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
