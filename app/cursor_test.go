package app

import (
	"encoding/base64"
	"testing"

	"github.com/orderd/orderd/domain"
)

func TestACursorOpensOnlyWhereItWasMade(t *testing.T) {
	cursor := orderCursors.seal(tenant, 65)
	if seq, err := orderCursors.open(tenant, cursor); seq != 65 || err != nil {
		t.Fatalf("got %d, %v", seq, err)
	}
	_, err := orderCursors.open("other", cursor)
	wantCode(t, err, domain.InvalidRequest)
	_, err = stockCursors.open(tenant, cursor)
	wantCode(t, err, domain.InvalidRequest)
	for size := 1; size < len(cursor); size++ {
		_, err = orderCursors.open(tenant, cursor[:size])
		wantCode(t, err, domain.InvalidRequest)
	}
}

func TestCursorsThatCallersHaveSavedStillOpen(t *testing.T) {
	if seq, err := orderCursors.open(tenant, "rALn6lMaZOmc5Q"); seq != 300 || err != nil {
		t.Errorf("the cursor of orders gives %d, %v", seq, err)
	}
	if sku, err := stockCursors.open(tenant, "TVVHLzAxRkpzzx5Z2uw"); sku != "MUG/01" || err != nil {
		t.Errorf("the cursor of stock gives %q, %v", sku, err)
	}
}

// FuzzCursors tries raw text, and any payload behind a valid checksum, which is what a forger would send.
func FuzzCursors(f *testing.F) {
	for _, seed := range []string{"", "A", "\x00", "0123456789abcdef", eventCursors.seal(tenant, domain.Position{Seq: 1})} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, payload []byte) {
		fuzzCursor(t, orderCursors, payload)
		fuzzCursor(t, stockCursors, payload)
		fuzzCursor(t, eventCursors, payload)
	})
}

func fuzzCursor[P comparable](t *testing.T, kind cursorKind[P], payload []byte) {
	forged := base64.RawURLEncoding.EncodeToString(append(payload[:len(payload):len(payload)], kind.checksum(tenant, payload)...))
	for _, cursor := range []string{string(payload), forged} {
		place, err := kind.open(tenant, cursor)
		if err != nil {
			wantCode(t, err, domain.InvalidRequest)
		} else if again, err := kind.open(tenant, kind.seal(tenant, place)); cursor != "" && (again != place || err != nil) {
			t.Errorf("%v came back as %v, %v", place, again, err)
		}
	}
}
