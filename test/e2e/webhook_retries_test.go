package e2e_test

import (
	"bytes"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/orderd/orderd/internal/testkit/testbed"
)

func TestAWebhookObeysRetryAfter(t *testing.T) {
	t.Parallel()
	s := serveWebhooks(t, "--backend", "memory")
	h := s.hook(newReceiver(t).answerWith(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "1800")
		w.WriteHeader(http.StatusTooManyRequests)
	}))
	s.makeEvents(1)
	var shown struct {
		Since time.Time `json:"failing_since"`
		Next  time.Time `json:"next_attempt_at"`
	}
	h.await(`"status":"failing"`).into(&shown)
	if wait := shown.Next.Sub(shown.Since); wait != 30*time.Minute {
		t.Errorf("the next attempt comes after %v", wait)
	}
}

func TestARetriedBatchKeepsItsEventsAndItsID(t *testing.T) {
	t.Parallel()
	testbed.Together(t, []string{"embedded", "redis"}, func(t *testing.T, backend string) {
		store := backends[backend](t)
		s, r := serveWebhooks(t, store...), newReceiver(t).answerWith(never)
		h := s.hook(r, `"batch": 100`, `"disabled": true`)
		s.makeEvents(3)
		s.post(h.path+"/resume", "").want(200)
		r.await(1)
		s.makeEvents(3)
		s.Kill()

		r.answerWith(withStatus(http.StatusInternalServerError))
		s = serveWebhooks(t, store...)
		r.await(2)
		s.makeEvents(3)
		r.await(3)
		r.answerWith(nil)
		h.through(s.caller).awaitCaughtUp()

		got := r.received()
		first, retries, rest := got[0], got[1:len(got)-1], got[len(got)-1]
		for _, retry := range retries {
			if retry.header.Get("Webhook-Id") != first.header.Get("Webhook-Id") || !bytes.Equal(retry.body, first.body) {
				t.Fatalf("a retry is %v %s, and the first attempt was %v %s", retry.header, retry.body, first.header, first.body)
			}
		}
		if len(rest.bodies(t)) != 6 || !slices.Equal(withoutRepeats(r.eventIDs()), s.feedIDs()) {
			t.Errorf("the last batch is %s", rest.body)
		}
	})
}

func TestABatchThatIsTooLargeIsHalvedForGood(t *testing.T) {
	t.Parallel()
	const limit = 4000
	store := newEmbeddedStore(t)
	s, r := serveWebhooks(t, store...), newReceiver(t).answerWith(func(w http.ResponseWriter, request *http.Request) {
		if request.ContentLength > limit {
			w.WriteHeader(http.StatusRequestEntityTooLarge)
		}
	})
	h := s.hook(r, `"batch": 100`)
	// sendAll has the whole feed sent, and returns how many requests were too large.
	sendAll := func() (refused int) {
		before := len(r.received())
		s.post(h.path+"/resume", `{"cursor": "oldest"}`).want(200)
		h.through(s.caller).awaitCaughtUp()
		var taken []string
		for _, request := range r.received()[before:] {
			if len(request.body) > limit {
				refused++
				continue
			}
			for _, body := range request.bodies(t) {
				taken = append(taken, decoded[feedEntry](t, body.Data).ID)
			}
		}
		if want := s.feedIDs(); !slices.Equal(taken, want) {
			t.Fatalf("the receiver took\n%v\nwant\n%v", taken, want)
		}
		return refused
	}
	s.put(h.path, `{"disabled": true}`).want(200)
	s.makeEvents(80)
	if refused := sendAll(); refused == 0 || refused > 5 {
		t.Errorf("%d requests were too large", refused)
	}
	s.get(h.path).want(200, "batches are kept to")

	s.Kill()
	s = serveWebhooks(t, store...)
	if refused := sendAll(); refused != 0 {
		t.Errorf("after a restart, %d requests were too large", refused)
	}
	s.put(h.path, `{"batch": 100}`).want(200)
	if sendAll() == 0 {
		t.Error("the smaller size has outlasted a new setting")
	}
}

func TestABatchWithOtherEventsBetweenTheSameEndsHasAnotherID(t *testing.T) {
	t.Parallel()
	s, r := serveWebhooks(t, "--backend", "memory"), newReceiver(t)
	h := s.hook(r, `"batch": 100`, `"disabled": true`, `"types": ["stock.*"]`)
	s.put("/v1/stock/A", `{"on_hand": 1}`).want(200)
	s.keyed("k").post("/v1/orders", orderBody("c", "A", 1, "")).want(201)
	s.put("/v1/stock/A", `{"on_hand": 2}`).want(200)
	for _, types := range []string{`["stock.*"]`, `[]`} {
		s.put(h.path, `{"types": `+types+`}`).want(200)
		s.post(h.path+"/resume", `{"cursor": "oldest"}`).want(200)
		h.awaitCaughtUp()
	}
	if got := r.received(); len(got) != 2 || got[0].header.Get("Webhook-Id") == got[1].header.Get("Webhook-Id") {
		t.Errorf("the receiver got %d requests, the first with %v", len(got), got[0].header)
	}
}
