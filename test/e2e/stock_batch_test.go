package e2e_test

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

func TestStockBatchesOnEveryBackend(t *testing.T) {
	t.Parallel()
	for backend, flags := range backends {
		t.Run(backend, func(t *testing.T) {
			m := newMerchant(t, flags(t)...)
			aConfirmingCountOutranksAnOlderOne(m)
			aBatchsKeyCoversItsEntries(m)
			aPreviewAnswersAsTheBatchWould(m)
		})
	}
}

// now returns a time of the service's that lies between what came before and what follows.
func (m merchant) now() string {
	m.t.Helper()
	time.Sleep(20 * time.Millisecond)
	defer time.Sleep(20 * time.Millisecond)
	return m.get("/v1/time").want(200).field("now")
}

func aConfirmingCountOutranksAnOlderOne(m merchant) {
	m.put("/v1/stock/CUP", `{"on_hand": 10}`).want(200)
	earlier := m.now()
	m.put("/v1/stock/CUP", `{"on_hand": 10}`).want(200)
	m.put("/v1/stock/CUP", fmt.Sprintf(`{"on_hand": 42, "as_of": %q}`, earlier)).want(200, `"on_hand":10,`)
}

func aBatchsKeyCoversItsEntries(m merchant) {
	const route, south = "/v1/stock/batch", `{"sku": "POT", "location": "south", "on_hand": 2}`
	const twice = `{"sku": "POT", "location": "default", "on_hand": 9}, {"sku": "POT", "location": "default", "on_hand": 5}`
	m.put("/v1/locations/south", `{"priority": 1}`).want(200)
	m.keyed("feed").post(route, `{"items": [`+twice+","+south+`]}`).want(200, `"outcome":"created"`)
	m.sell("POT", 1)
	again := m.keyed("feed").post(route, `{"items": [`+south+","+twice+`]}`).want(200).text
	if strings.Count(again, `"replayed":true`) != 3 || strings.Count(again, `"location":`) != 3 {
		m.t.Errorf("want three replays with a level each, got %s", again)
	}
	m.hasLevels("POT", "default=4 south=2")
	m.keyed("feed").post(route, `{"items": [{"sku": "POT", "location": "south", "on_hand": 3}]}`).want(200, "idempotency_key_reused")
	m.keyed(strings.Repeat("k", 256)).post(route, `{"items": []}`).refused(422, "invalid_request")
	m.post(route, `{"items": [{"sku": "POT", "on_hand": 3}]}`).want(200, "location_required", `"levels":[]`)
}

func aPreviewAnswersAsTheBatchWould(m merchant) {
	counted := m.now()
	m.sell("CUP", 3)
	batch := fmt.Sprintf(`{"items": [{"sku": "CUP", "on_hand": 20, "as_of": %q}, {"sku": ""}, {"sku": "BAD"},
		{"sku": "SET", "tracked": false, "components": [{"sku": "POT", "quantity": 2}]}, {"sku": "SET", "limit_per_customer": 1}]}`, counted)
	forecast := m.post("/v1/stock/preview", batch).want(200, `"on_hand":17,`, `"available":3,`).text
	m.has("CUP", "7/0/7")
	m.get("/v1/stock/SET").want(404)
	if answer := m.post("/v1/stock/batch", batch).want(200).text; answer != forecast {
		m.t.Errorf("the preview was\n%s\nand the answer\n%s", forecast, answer)
	}
}
