package app

import (
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/orderd/orderd/adapters/memory"
	"github.com/orderd/orderd/domain"
)

func TestTheReplayCacheAnswersRetriesOutsideTheLaneAndIsOnlyAHint(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store, cache := new(riggedStore), memory.NewReplayCache(10)
		s := start(t, store, Options{ReplayCache: cache})
		first := mustPlace(t, s, "k")
		synctest.Wait()
		if again := mustPlace(t, s, "k"); !again.Replayed || again.Order.ID != first.Order.ID || store.updates.Load() != 1 {
			t.Fatalf("got %+v after %d updates", again, store.updates.Load())
		}

		other := oneUnit("k")
		other.CustomerID = "other"
		_, err := s.PlaceOrder(t.Context(), tenant, other)
		wantCode(t, err, domain.IdempotencyKeyReused)

		if mustPlace(t, start(t, new(riggedStore), Options{ReplayCache: cache}), "k").Replayed {
			t.Error("a cached receipt replayed an order that the store does not have")
		}

		time.Sleep(900 * time.Second)
		_, err = s.PlaceOrder(t.Context(), tenant, oneUnit("k"))
		wantCode(t, err, domain.OrderExpired)
	})
}

func wantCode(t *testing.T, err error, code domain.Code) {
	t.Helper()
	if refusal, ok := errors.AsType[*domain.Refusal](err); !ok || refusal.Code != code {
		t.Fatalf("got %v, want %s", err, code)
	}
}

func TestStaleReads(t *testing.T) {
	for _, tc := range []struct {
		allowed, outage time.Duration
		shown           bool
	}{{0, time.Second, false}, {time.Minute, time.Minute, true}, {time.Minute, 61 * time.Second, false}} {
		synctest.Test(t, func(t *testing.T) {
			store := new(riggedStore)
			s := start(t, store, Options{StaleReads: tc.allowed})
			mustPlace(t, s, "k")
			store.down.Store(true)
			time.Sleep(tc.outage)
			got, err := s.Stock(t.Context(), tenant, "A")
			if tc.shown && (err != nil || !got.Stale || got.Age != tc.outage || got.Item.Reserved != 1) || !tc.shown && !errors.Is(err, ErrUnavailable) {
				t.Errorf("%+v: got %+v, %v", tc, got, err)
			}
			if _, err := s.Stock(t.Context(), "other", "A"); !errors.Is(err, ErrUnavailable) {
				t.Errorf("another tenant got %v", err)
			}
		})
	}
}
