package client

import (
	"slices"
	"strings"
	"testing"
)

const entryOverloaded = `{"status":503,"error":` + overloaded + `}`

func results(entries ...string) reply { return ok(`{"results":[` + strings.Join(entries, ",") + `]}`) }

func TestOnlyTheEntriesThatGotA503AreSentAgain(t *testing.T) {
	c, server := scripted(t,
		refused(503, "overloaded"),
		results(`{"status":409,"error":{"code":"stock_changed"}}`, entryOverloaded),
		results(`{"status":200,"outcome":"changed"}`))
	got, err := c.SetStocks(t.Context(), []StockRequest{{SKU: "A", Keyless: true}, {SKU: "B", IdempotencyKey: "b"}})
	if err != nil || got[0].Refusal.Code != "stock_changed" || got[1] != (StockResult{Status: 200, Outcome: "changed", IdempotencyKey: "b"}) {
		t.Errorf("got %+v, %v", got, err)
	}
	const both = `{"items":[{"sku":"A"},{"sku":"B","idempotency_key":"b"}]}`
	server.expect(t, both, both, `{"items":[{"sku":"B","idempotency_key":"b"}]}`)
}

func TestABatchOutlastsAStoreThatTakesOneEntryAtATime(t *testing.T) {
	const size = 2 * defaultAttempts
	var replies []reply
	for left := size - 1; left >= 0; left-- {
		replies = append(replies, results(append([]string{`{"status":200}`}, slices.Repeat([]string{entryOverloaded}, left)...)...))
	}
	c, _ := scripted(t, replies...)
	got, err := c.SetStocks(t.Context(), slices.Repeat([]StockRequest{{Keyless: true}}, size))
	if err != nil || !slices.Equal(got, slices.Repeat([]StockResult{{Status: 200}}, size)) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestABatchThatGivesUpTellsWhichEntriesAreDone(t *testing.T) {
	c, _ := scripted(t, results(`{"status":201}`, entryOverloaded), results(entryOverloaded))
	got, err := c.PlaceOrders(t.Context(), []OrderRequest{{IdempotencyKey: "a"}, {IdempotencyKey: "b"}})
	if CodeOf(err) != "overloaded" || !slices.Equal(got, []OrderResult{{Status: 201, IdempotencyKey: "a"}, {IdempotencyKey: "b"}}) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestABatchWithResultsThatDoNotFitFails(t *testing.T) {
	for _, answer := range []reply{ok("{}"), results(`{"error":{}}`), results(`{"status":503}`)} {
		c, server := scripted(t, answer)
		_, err := c.SetStocks(t.Context(), make([]StockRequest, 1))
		if err == nil || !strings.Contains(err.Error(), "check the address") || server.count() != 1 {
			t.Errorf("%s: got %v after %d attempts", answer.body, err, server.count())
		}
	}
}
