package app

import (
	"slices"
	"testing"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/cursor"
	"github.com/orderd/orderd/internal/storage/feed"
)

func TestACursorOpensOnlyWhereItWasMade(t *testing.T) {
	cursor := orderCursors.Seal(tenant, 65)
	if seq, err := orderCursors.Open(tenant, cursor); seq != 65 || err != nil {
		t.Fatalf("got %d, %v", seq, err)
	}
	_, err := orderCursors.Open("other", cursor)
	wantCode(t, err, domain.InvalidRequest)
	_, err = stockCursors.Open(tenant, cursor)
	wantCode(t, err, domain.InvalidRequest)
	for size := 1; size < len(cursor); size++ {
		_, err = orderCursors.Open(tenant, cursor[:size])
		wantCode(t, err, domain.InvalidRequest)
	}
}

// A slow store can use up a page's time before the search has passed the first order.
func TestACursorFromTheOldestCanStandAtTheStart(t *testing.T) {
	if seq, err := oldestCursors.Open(tenant, oldestCursors.Seal(tenant, 0)); seq != 0 || err != nil {
		t.Errorf("got %d, %v", seq, err)
	}
}

func TestCursorsThatCallersHaveSavedStillOpen(t *testing.T) {
	if seq, err := orderCursors.Open(tenant, "rALn6lMaZOmc5Q"); seq != 300 || err != nil {
		t.Errorf("the cursor of orders gives %d, %v", seq, err)
	}
	if sku, err := stockCursors.Open(tenant, "TVVHLzAxRkpzzx5Z2uw"); sku != "MUG/01" || err != nil {
		t.Errorf("the cursor of stock gives %q, %v", sku, err)
	}
}

// FuzzCursors tries raw text, and any payload behind a valid checksum, which is what a forger would send.
func FuzzCursors(f *testing.F) {
	for _, seed := range []string{"", "A", "\x00", "0123456789abcdef", feed.Cursors.Seal(tenant, domain.Position{Seq: 1})} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, payload []byte) {
		fuzzCursor(t, orderCursors, payload)
		fuzzCursor(t, stockCursors, payload)
		fuzzCursor(t, feed.Cursors, payload)
	})
}

func fuzzCursor[P comparable](t *testing.T, kind cursor.Kind[P], payload []byte) {
	forger := cursor.Kind[[]byte]{List: kind.List, Encode: slices.Clone[[]byte]}
	for _, cursor := range []string{string(payload), forger.Seal(tenant, payload)} {
		place, err := kind.Open(tenant, cursor)
		if err != nil {
			wantCode(t, err, domain.InvalidRequest)
		} else if again, err := kind.Open(tenant, kind.Seal(tenant, place)); cursor != "" && (again != place || err != nil) {
			t.Errorf("%v came back as %v, %v", place, again, err)
		}
	}
}
