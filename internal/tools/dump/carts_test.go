package dump_test

import (
	"context"
	"strings"
	"sync"
	"testing"

	"github.com/orderd/orderd/adapters/memory"
	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/internal/testkit/archivetest"
	"github.com/orderd/orderd/internal/testkit/testbed"
)

func TestARestoredErasureIsFinished(t *testing.T) {
	source, target := memory.New(), memory.New()
	archivetest.FillCarts(t, source)
	must(t, restore(t, target, dumped(t, source)))
	if !strings.Contains(dumped(t, target), "guest") {
		t.Fatal("there is nobody to erase")
	}
	service, err := app.New(t.Context(), target, app.Options{})
	must(t, err)
	defer service.Close()
	ctx, stop := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() { service.Run(ctx) })
	defer running.Wait()
	defer stop()
	testbed.Until(t, "the guest is gone", func() bool { return !strings.Contains(dumped(t, target), "guest") })
}
