package console_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestAnEmptyShopShowsHowToBegin(t *testing.T) {
	t.Parallel()
	s := openShop(t)
	p := s.browse("/console")
	p.see("Your shop is empty", "curl -X PUT "+s.URL+"/v1/stock/MUG-01")
	p.look("start")

	// The commands work as they are shown, and the page notices.
	for _, command := range evaluate[[]string](p, `() => [...document.querySelectorAll("pre")].map(e => e.innerText)`) {
		words := strings.Fields(command)
		body := strings.Trim(words[len(words)-1], "'")
		s.call(words[2], strings.TrimPrefix(words[3], s.URL), body)
	}
	p.charts("Placed", "1")
}

func TestTheOverviewFollowsTheShop(t *testing.T) {
	t.Parallel()
	s := openStockedShop(t)
	hold := func(reference string, seconds int) {
		s.post("/v1/orders", fmt.Sprintf(`{"external_ref": %q, "customer_id": "ada", "hold_seconds": %d,
			"lines": [{"sku": "MUG", "quantity": 1}]}`, reference, seconds))
	}
	hold("soon", 200)
	hold("later", 280)
	hold("much-later", 3600)
	p := s.browse("/console")
	p.figure("Unpaid", "3")
	p.figure("To ship", "0")
	p.lists("soon", "later", "much-later")
	p.charts("Placed", "3")

	hold("lapses", 1)
	s.post("/v1/orders/"+s.placeOrder("paid", "bo", "TEE", 1)+"/pay", `{}`)
	p.charts("Lapsed", "1")
	p.charts("Placed", "5")
	p.charts("Paid", "1")
	p.paints("--chart-lapsed")
	p.figure("To ship", "1")
	p.lists("soon", "later", "much-later", "paid")
	p.click("Unpaid")
	p.lists("much-later", "later", "soon")
	p.click("About to lapse")
	p.lists("later", "soon")
}

func TestTheOverviewCountsFailingWebhooks(t *testing.T) {
	t.Parallel()
	s := openShop(t, "--webhook-allow", "127.0.0.0/8")
	for _, status := range []int{http.StatusOK, http.StatusInternalServerError, http.StatusGone} {
		receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) }))
		t.Cleanup(receiver.Close)
		s.post("/v1/webhooks", fmt.Sprintf(`{"url": %q}`, receiver.URL))
		s.post("/v1/webhooks", fmt.Sprintf(`{"url": %q, "disabled": true}`, receiver.URL))
	}
	s.put("/v1/stock/MUG", `{"on_hand": 10}`)
	p := s.browse("/console")
	p.figure("Failing webhooks", "2")
	p.see("Of 6 webhooks; orderd has stopped 1")
}

func TestTheOverviewIsTrueOfABusyShop(t *testing.T) {
	t.Parallel()
	s := openShop(t)
	s.put("/v1/stock/MUG", `{"on_hand": 2000}`)
	s.post("/v1/orders/"+s.placeOrder("longest-paid", "bo", "MUG", 1)+"/pay", `{}`)
	s.placeOrder("most-urgent", "bo", "MUG", 1)
	s.inBatches("/v1/orders/batch", "orders", 1200, func(n int) string {
		return fmt.Sprintf(`{"external_ref": "cart-%d", "customer_id": "ada", "hold_seconds": 3600,
			"lines": [{"sku": "MUG", "quantity": 1}]}`, n)
	})
	s.put("/v1/stock/DROP", `{"on_hand": 0, "waiting_limit": 100}`)
	for n := range 10 {
		s.joinLine(fmt.Sprint("fan-", n)) // These give up before any hold lapses.
	}
	s.inBatches("/v1/stock/batch", "items", 1200, func(n int) string { return fmt.Sprintf(`{"sku": "SKU-%d", "on_hand": 1}`, n) })
	p := s.browse("/console")
	p.figure("Unpaid", "1,201")
	p.charts("Placed", "1,202")
	p.see("most-urgent", "longest-paid")
}

func TestTheDemoShopFitsEveryScreen(t *testing.T) {
	t.Parallel()
	p := openShop(t, "--demo").browse("/console")
	p.see("per 15 minutes")
	p.look("demo-overview")
	p.click("Orders")
	p.see("Next")
	p.look("demo-orders")
	p.click("Stock")
	p.see("On hand by location")
	p.look("demo-stock")
	p.click(evaluate[string](p, `() => document.querySelector(".row-link").innerText`))
	p.see("Over its last", "Orders that hold it")
	p.look("demo-item")
	p.visit("/console/stock/DROP-GEISHA-100G/sale")
	p.see("Its line takes 1,000 units")
	await[bool](p, "draw the sale's chart", `() => !!document.querySelector(".chart canvas")`)
	p.look("demo-sale")
}
