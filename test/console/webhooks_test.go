package console_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

var allowLoopback = []string{"--webhook-allow", "127.0.0.1/32"}

// A receiver answers every webhook with the status that it is set to.
type receiver struct {
	url    string
	status atomic.Int32
}

func newReceiver(t *testing.T, status int32) *receiver {
	r := &receiver{}
	r.status.Store(status)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(int(r.status.Load()))
	}))
	t.Cleanup(server.Close)
	r.url = server.URL + "/hooks/orderd"
	return r
}

// takeSecret returns the secret that a dialog shows, and closes that.
func (p *page) takeSecret() string {
	p.t.Helper()
	secret := await[string](p, "show a secret", `() => document.querySelector("dialog:modal .secret code").innerText`)
	p.press(kb.Escape + kb.Escape)
	p.click("Done")
	p.miss(secret)
	return secret
}

func TestAWebhookIsAddedOnceChangedAndDeleted(t *testing.T) {
	t.Parallel()
	r := newReceiver(t, http.StatusOK)
	s := openShop(t, allowLoopback...)
	p := s.browse("/console/webhooks")
	p.see("No webhooks yet")
	p.look("webhooks-empty")

	p.click("Add webhook")
	p.fill("URL", "our warehouse")
	p.fill("Events", "order.payed")
	p.click("Add")
	p.objects("URL", "http")
	p.fill("URL", r.url)
	p.press(kb.Enter)
	p.objects("Events", "order.payed")
	p.holds("URL", r.url)
	p.look("webhooks-add")
	p.fill("Events", "order.paid, stock.*")
	p.doubleClick("Add")
	p.see("It cannot be shown again")
	p.look("webhooks-secret")
	first := p.takeSecret()
	p.see(r.url, "order.paid, stock.*", "Active")
	if n := strings.Count(s.get("/v1/webhooks").text, r.url); n != 1 {
		t.Fatalf("a double click made %d webhooks", n)
	}

	p.click("Edit")
	p.fill("Events to a request", "50")
	p.click("Save")
	p.see("Up to 50 events")
	p.click("Rotate secret")
	p.see("The old one also signs for a day")
	p.click("Rotate secret")
	if second := p.takeSecret(); second == first || !strings.HasPrefix(second, "whsec_") {
		t.Errorf("the secret %s was rotated to %s", first, second)
	}
	p.click("Disable")
	p.see("It keeps its place")
	p.click("Disable")
	p.see("Someone disabled it")

	p.click("Delete")
	p.see("This cannot be undone")
	s.get("/v1/webhooks").has(r.url)
	p.click("Delete")
	p.see("No webhooks yet")
}

func TestAFailingWebhookShowsWhyAndIsResumed(t *testing.T) {
	t.Parallel()
	gone, broken := newReceiver(t, http.StatusGone), newReceiver(t, http.StatusBadGateway)
	s, keys := openKeyedShop(t, allowLoopback...)
	s.post("/v1/webhooks", fmt.Sprintf(`{"url": %q}`, gone.url))
	failing := s.post("/v1/webhooks", fmt.Sprintf(`{"url": %q}`, broken.url)).field("id")
	s.put("/v1/stock/MUG", `{"on_hand": 10}`)

	p, reader := s.browseAs(keys.writer, "/console/webhooks"), s.browseAs(keys.reader, "/console/webhooks")
	p.see("gone for good", "502", "Failing since", "1 event behind", "by office")
	p.look("webhooks")
	reader.see("gone for good")
	if evaluate[bool](reader, `() => !!document.querySelector("main button")`) {
		t.Error("a read-only key is offered a write")
	}

	s.call(http.MethodDelete, "/v1/webhooks/"+failing, "")
	p.miss(broken.url)
	gone.status.Store(http.StatusOK)
	p.click("Resume")
	p.see("Go on from")
	p.click("Resume")
	p.see("Active", "Up to date", "Last error")
	p.miss("None yet")
}

// No idempotency key covers a call that makes a secret, so the page must not invite a blind retry.
func TestAWebhookThatIsNotConfirmedMayHaveBeenMade(t *testing.T) {
	t.Parallel()
	r := newReceiver(t, http.StatusOK)
	s := openShop(t, allowLoopback...)
	p := s.browse("/console/webhooks")
	p.see("No webhooks yet")
	p.click("Add webhook")
	p.fill("URL", r.url)
	s.Kill()
	p.press(kb.Enter)
	p.see("may have done it", "this may be out of date")
	p.holds("URL", r.url)
}
