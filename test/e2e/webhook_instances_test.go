package e2e_test

import (
	"net/http"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/orderd/orderd/internal/testkit/testbed"
)

func TestAnotherInstanceTakesAWebhookOver(t *testing.T) {
	t.Parallel()
	testbed.Together(t, []string{"redis", "mysql", "postgres", "etcd", "embedded"}, func(t *testing.T, backend string) {
		store := backends[backend](t)
		first, r := serveWebhooks(t, store...), newReceiver(t)
		h := first.hook(r)
		first.makeEvents(3)
		h.awaitCaughtUp()
		r.answerWith(never)
		first.makeEvents(3)
		r.await(4)

		if backend == "embedded" { // Its folder serves one process at a time.
			first.Kill()
		}
		second := serveWebhooks(t, store...)
		r.answerWith(nil)
		first.Kill()
		died := time.Now()
		h.through(second.caller).awaitCaughtUp()
		ids, got := second.feedIDs(), r.eventIDs()
		if !slices.Equal(slices.Compact(slices.Clone(got)), ids) || got[4] != ids[3] {
			t.Fatalf("the receiver got\n%v\nwant these, with the unanswered fourth again:\n%v", got, ids)
		}
		// Package webhook checks the promise without slack, on a clock that no load can slow.
		const promised, slack = 10 * time.Second, 10 * time.Second
		wait := r.received()[4].at.Sub(died)
		t.Logf("the next request came %v after the death", wait)
		if wait > promised+slack {
			t.Errorf("want it within %v", promised)
		}
	})
}

// The first crash comes right after a commit, and the second in the midst of deliveries, once a cursor is stored.
func TestNoCrashSkipsAnEvent(t *testing.T) {
	t.Parallel()
	testbed.Together(t, []string{"embedded", "redis"}, func(t *testing.T, backend string) {
		store := backends[backend](t)
		slowly := func(http.ResponseWriter, *http.Request) { time.Sleep(10 * time.Millisecond) }
		s, single, batched := serveWebhooks(t, store...), newReceiver(t).answerWith(slowly), newReceiver(t).answerWith(slowly)
		hooks := []hook{s.hook(single), s.hook(batched, `"batch": 3`)}
		s.makeEvents(300)
		s.Kill()

		s = serveWebhooks(t, store...)
		hooks[0].through(s.caller).await(`"last_delivery_at"`)
		s.makeEvents(300)
		s.Kill()

		single.answerWith(nil)
		batched.answerWith(nil)
		s = serveWebhooks(t, store...)
		for i, r := range []*receiver{single, batched} {
			hooks[i].through(s.caller).awaitCaughtUp()
			if got, want := withoutRepeats(r.eventIDs()), s.feedIDs(); !slices.Equal(got, want) {
				t.Errorf("the events first came as\n%v\nwant\n%v", got, want)
			}
		}
	})
}

func withoutRepeats(ids []string) (first []string) {
	for _, id := range ids {
		if !slices.Contains(first, id) {
			first = append(first, id)
		}
	}
	return first
}

func TestAShutdownWaitsForNoReceiverAndGivesTheLeaseUp(t *testing.T) {
	t.Parallel()
	store, r := newEmbeddedStore(t), newReceiver(t).answerWith(never)
	s := serveWebhooks(t, store...)
	s.hook(r)
	s.makeEvents(1)
	r.await(1)
	s.Signal(syscall.SIGTERM)
	if code := s.Wait(); code != 0 {
		t.Errorf("orderd ended with %d", code)
	}
	dump := expectExit(t, 0, "1 webhooks", "", onStore(store, "dump")...)
	if strings.Contains(dump, `"lease"`) || strings.Contains(dump, `"last_error"`) || !strings.Contains(dump, `"cursor":{"seq":0,`) {
		t.Errorf("the webhook is leased, blamed or past its event:\n%s", dump)
	}
}

func TestOfSeveralInstancesOneSendsEachEvent(t *testing.T) {
	t.Parallel()
	store, r := backends["redis"](t), newReceiver(t)
	instances := []service{serveWebhooks(t, store...), serveWebhooks(t, store...), serveWebhooks(t, store...)}
	h := instances[0].hook(r)
	for i := range 30 {
		instances[i%3].makeEvents(3)
		if i%10 == 0 {
			h.awaitCaughtUp()
		}
	}
	h.awaitCaughtUp()
	r.wantEvents(instances[0].feedIDs())
}
