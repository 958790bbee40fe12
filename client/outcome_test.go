package client

import (
	"errors"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestAWriteIsInDoubtUntilTheRulesHaveAnswered(t *testing.T) {
	limited := reply{status: 429, body: `{"code":"rate_limited","detail":"this one changed nothing"}`}
	for name, test := range map[string]struct {
		replies []reply
		unknown bool
	}{
		"only turned away":           {[]reply{limited, refused(503, "overloaded")}, false},
		"refused at once":            {[]reply{refused(401, "unauthenticated")}, false},
		"lost, then refused by rule": {[]reply{hangUp, refused(409, "insufficient_stock")}, false},
		"lost, then rate limited":    {[]reply{hangUp, limited}, true},
		"lost, then a revoked key":   {[]reply{cutShort, refused(401, "unauthenticated")}, true},
		"lost, then a proxy's 404":   {[]reply{hangUp, {status: 404}}, true},
		"504, then overloaded":       {[]reply{{status: 504}, refused(503, "overloaded")}, true},
		"unavailable":                {[]reply{refused(503, "unavailable")}, true},
		"a bug":                      {[]reply{refused(500, "internal")}, true},
		"a garbled success":          {[]reply{ok("<html>")}, true},
	} {
		t.Run(name, func(t *testing.T) {
			c, server := scripted(t, test.replies...)
			_, err := c.AdjustStock(t.Context(), AdjustmentRequest{SKU: "A", Delta: 5})
			_, keys := server.requests()
			wantDoubt(t, err, test.unknown, keys[0])

			c, _ = scripted(t, test.replies...)
			results, err := c.PlaceOrders(t.Context(), make([]OrderRequest, 1))
			wantDoubt(t, err, test.unknown, "")
			if results[0].IdempotencyKey == "" {
				t.Error("the entry's key is lost")
			}

			c, _ = scripted(t, test.replies...)
			_, err = c.Item(t.Context(), "A")
			wantDoubt(t, err, false, "")

			c, _ = scripted(t, test.replies...)
			_, err = c.PreviewStocks(t.Context(), make([]StockRequest, 1))
			wantDoubt(t, err, false, "")
		})
	}
}

func wantDoubt(t *testing.T, err error, want bool, key string) {
	t.Helper()
	unknown, got := errors.AsType[*UnknownOutcome](err)
	if err == nil || got != want {
		t.Fatalf("got %v; want an unknown outcome: %v", err, want)
	}
	refusal, refused := errors.AsType[*Refusal](err)
	if got && (unknown.IdempotencyKey != key || refused && changedNothing(refusal) || strings.Contains(err.Error(), "changed nothing")) {
		t.Errorf("got %v, want the key %q and no word that nothing changed", err, key)
	}
}

func TestAnEntryThatMayHaveBeenWrittenLeavesItsBatchInDoubt(t *testing.T) {
	c, _ := scripted(t, results(`{"status":503,"error":{"code":"unavailable"}}`, entryOverloaded), refused(429, "rate_limited"))
	_, err := c.SetStocks(t.Context(), make([]StockRequest, 2))
	wantDoubt(t, err, true, "")
}

func TestACopyThatTheTransportSentByItselfCounts(t *testing.T) {
	server := httptest.NewServer(&script{replies: []reply{ok("{}"), hangUp, refused(429, "rate_limited")}})
	defer server.Close()
	c, err := New(server.URL, Options{Attempts: 1})
	if err != nil || c.Alive(t.Context()) != nil { // This leaves a connection open.
		t.Fatal(err)
	}
	_, err = c.AdjustStock(t.Context(), AdjustmentRequest{SKU: "A", IdempotencyKey: "k"})
	wantDoubt(t, err, true, "k")
}

func TestADeletionThatItsOwnLostAttemptMadeSucceeds(t *testing.T) {
	c, _ := scripted(t, hangUp, refused(404, "not_found"))
	if err := c.DeleteWebhook(t.Context(), "w"); err != nil {
		t.Errorf("got %v", err)
	}
	if err := c.DeleteWebhook(t.Context(), "w"); CodeOf(err) != "not_found" {
		t.Errorf("with no attempt lost, got %v", err)
	}
}
