package app

import (
	"context"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/orderd/orderd/adapters/memory"
)

func TestInstancesWhoseClocksAreMinutesApartExpireHoldsAlike(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		shared := memory.New()
		var instances []*Service
		for _, own := range []time.Duration{-7 * time.Minute, 11 * time.Minute} {
			s := start(t, &riggedStore{Store: shared, skew: time.Hour}, Options{})
			s.clock.local = func() time.Time { return time.Now().Add(own) }
			if err := s.syncClock(t.Context()); err != nil {
				t.Fatal(err)
			}
			instances = append(instances, s)
		}
		for i, placer := range instances {
			releaser := instances[1-i]
			order := mustPlace(t, placer, time.Now().String()).Order
			if want := time.Now().Add(time.Hour); !order.CreatedAt.Equal(want) {
				t.Fatalf("created at %v, and the store's time is %v", order.CreatedAt, want)
			}
			for _, step := range []struct {
				wait     time.Duration
				reserved int64
			}{{900*time.Second - time.Millisecond, 1}, {time.Millisecond, 0}} {
				time.Sleep(step.wait)
				if err := releaser.ReleaseHolds(t.Context()); err != nil || reserved(t, releaser) != step.reserved {
					t.Fatalf("got %v and %d reserved, want %d", err, reserved(t, releaser), step.reserved)
				}
			}
		}
	})
}

func TestTheClockAllowsForTheRoundTripAndIgnoresSlowSamples(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		there, back := 20*time.Millisecond, 20*time.Millisecond
		c := clock{local: time.Now, ask: func(context.Context) (time.Time, error) {
			time.Sleep(there)
			defer time.Sleep(back)
			return time.Now().Add(time.Hour), nil
		}}
		for range 2 {
			if err := c.sync(t.Context()); err != nil || time.Until(c.now()) != time.Hour {
				t.Fatalf("got %v, and an offset of %v", err, time.Until(c.now()))
			}
			back = 3 * time.Second
		}
	})
}

func TestAWaitForTheStoreDoesNotShortenAHold(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := start(t, &riggedStore{loadTime: time.Second}, Options{})
		if left := time.Until(mustPlace(t, s, "k").Order.ExpiresAt); left != 900*time.Second {
			t.Errorf("%v of the hold are left", left)
		}
	})
}

func TestHoldsAreReleasedWhileTheListOfTenantsIsOutOfReach(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := new(riggedStore)
		s := start(t, store, Options{})
		mustPlace(t, s, "k")
		store.unlisted.Store(true)
		var chores sync.WaitGroup
		chores.Go(func() { s.Run(t.Context()) })
		t.Cleanup(chores.Wait)
		time.Sleep(20 * time.Minute)
		if held := reserved(t, s); held != 0 {
			t.Errorf("%d units are still reserved", held)
		}
	})
}
