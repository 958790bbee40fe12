package app

import (
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

func TestWaitingReadersShareTheirPolls(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := new(riggedStore)
		s := start(t, store, Options{})
		first, err := s.Events(t.Context(), tenant, PageRequest{}, 0)
		if err != nil {
			t.Fatal(err)
		}
		var readers sync.WaitGroup
		for range 100 {
			readers.Go(func() {
				if page, err := s.Events(t.Context(), tenant, PageRequest{Cursor: first.NextCursor}, MaxWait); err != nil || len(page.Items) != 1 {
					t.Errorf("got %+v, %v", page, err)
				}
			})
			time.Sleep(3 * time.Millisecond)
		}
		store.reads.Store(0)
		time.Sleep(10 * time.Second)
		if reads := store.reads.Load(); reads > 101 {
			t.Errorf("100 readers made %d reads in 10 seconds", reads)
		}
		mustPlace(t, s, "k")
		placed := time.Now()
		readers.Wait()
		if took := time.Since(placed); took > 2*pollInterval {
			t.Errorf("the last reader heard of the event after %v", took)
		}
	})
}

func TestAReaderHearsOfAnEventAfterThoseWhoAskedForItHaveLeft(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := start(t, new(riggedStore), Options{})
		first, err := s.Events(t.Context(), tenant, PageRequest{}, 0)
		if err != nil {
			t.Fatal(err)
		}
		page := PageRequest{Cursor: first.NextCursor}
		// Each of these has the turn for less than the interval.
		var readers sync.WaitGroup
		for i := range 200 {
			readers.Go(func() { _, _ = s.Events(t.Context(), tenant, page, time.Duration(i+1)*pollInterval/10) })
			synctest.Wait()
		}
		readers.Go(func() {
			time.Sleep(10 * pollInterval)
			mustPlace(t, s, "k")
		})
		began := time.Now()
		got, err := s.Events(t.Context(), tenant, page, MaxWait)
		if took := time.Since(began); err != nil || len(got.Items) != 1 || took > 11*pollInterval {
			t.Errorf("after %v, got %+v, %v", took, got, err)
		}
		readers.Wait()
	})
}
