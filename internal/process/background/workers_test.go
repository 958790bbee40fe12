package background_test

import (
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/orderd/orderd/internal/process/background"
)

func TestWorkersRunAllWorkAtOnceAndCloseWaitsForIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		workers := background.NewWorkers()
		start := time.Now()
		var done atomic.Int64
		workers.Go(func() { done.Add(1) })
		synctest.Wait() // Its goroutine now waits for more.
		for range 3 {
			workers.Go(func() {
				time.Sleep(time.Minute)
				done.Add(1)
			})
		}
		workers.Close()
		if took := time.Since(start); done.Load() != 4 || took != time.Minute {
			t.Errorf("%d functions ran, in %v", done.Load(), took)
		}
	})
}
