package app

import (
	"context"
	"fmt"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/orderd/orderd/adapters/lock"
	"github.com/orderd/orderd/adapters/memory"
	"github.com/orderd/orderd/domain"
)

type countingLock struct {
	holds, held atomic.Int64
}

func (l *countingLock) Acquire(_ context.Context, holder domain.Tenant) (context.Context, func(), error) {
	if holder != tenant {
		return context.Background(), func() {}, nil
	}
	l.holds.Add(1)
	l.held.Add(1)
	return context.Background(), func() { l.held.Add(-1) }, nil
}

func (*countingLock) Ping(context.Context) error { return nil }
func (*countingLock) Close() error               { return nil }

func TestABusyLaneKeepsItsLockAndAnIdleOneGivesItBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		counter := new(countingLock)
		s, err := New(t.Context(), lock.Wrap(memory.New(), counter), Options{MaxBatch: 1})
		if err != nil {
			t.Fatal(err)
		}
		defer s.Close()
		jobs := make([]*job, 20)
		for i := range jobs {
			command, _ := domain.StockRequest{SKU: fmt.Sprint(i), OnHand: new(int64(1))}.Command()
			jobs[i] = s.newJob(t.Context(), command, ordinary)
		}
		if err := s.lanes.enqueue(tenant, jobs...); err != nil {
			t.Fatal(err)
		}
		synctest.Wait()
		items, err := s.Stocks(t.Context(), tenant, StockFilter{}, PageRequest{})
		if err != nil || len(items.Items) != len(jobs) || counter.holds.Load() != 1 || counter.held.Load() != 0 {
			t.Errorf("%d commits took the lock %d times, and it is held %d times; error %v", len(items.Items), counter.holds.Load(), counter.held.Load(), err)
		}
	})
}
