package dump_test

import (
	"testing"
	"time"

	"github.com/orderd/orderd/adapters/memory"
	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/testkit/archivetest"
	"github.com/orderd/orderd/internal/testkit/audittest"
	"github.com/orderd/orderd/ports"
)

func TestARestoredLineIsServedAsTheOriginalIs(t *testing.T) {
	source, target := memory.New(), memory.New()
	archivetest.FillLines(t, source)
	must(t, restore(t, target, dumped(t, source)))

	admissions := func(store ports.Store) (customers [4]string) {
		service, err := app.New(t.Context(), store, app.Options{Now: func() time.Time { return archivetest.Epoch.Add(48 * time.Hour) }})
		must(t, err)
		defer service.Close()
		cursor, err := service.CursorBeforeLast(t.Context(), archivetest.Lines, 0)
		must(t, err)
		_, err = service.AdjustStock(t.Context(), archivetest.Lines, domain.AdjustmentRequest{Key: "k", SKU: "seat", Delta: 3})
		must(t, err)
		must(t, service.ServeClaims(t.Context()))
		must(t, audittest.Verify(t.Context(), store))
		page, err := service.EventsOfTypes(t.Context(), archivetest.Lines, []string{"order.created"}, app.PageRequest{Cursor: cursor})
		must(t, err)
		for i, e := range page.Items {
			customers[i] = e.CustomerID
		}
		return customers
	}
	if got, want := admissions(target), admissions(source); got != want || got[0] != "first" || got[3] == "" {
		t.Errorf("the copy admits %q, and the original %q", got, want)
	}
}
