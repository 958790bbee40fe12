package e2e_test

import (
	"net/http"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/orderd/orderd/internal/testkit/testbed"
)

// An exampleShop runs examples/checkout against one service.
type exampleShop struct {
	merchant
	program string
}

// run ends the test unless the output holds want, and returns its first word: the order's ID, if there is one.
func (s exampleShop) run(args, want string) string {
	s.t.Helper()
	cmd := exec.CommandContext(s.t.Context(), s.program, strings.Fields(args)...)
	cmd.Env = []string{"ORDERD_URL=" + s.url}
	output, err := cmd.CombinedOutput()
	if !strings.Contains(string(output), want) || (err != nil) != strings.HasPrefix(want, "sorry") {
		s.t.Fatalf("checkout %s: want %q, got %q and %v", args, want, output, err)
	}
	first, _, _ := strings.Cut(string(output), " ")
	return first
}

// lapsed starts a checkout, and waits until its hold has lapsed.
func (s exampleShop) lapsed(checkout, sku string) (orderID string) {
	s.t.Helper()
	body := `{"external_ref":"` + checkout + `","customer_id":"slow","hold_seconds":1,"lines":[{"sku":"` + sku + `","quantity":1}]}`
	id := s.post("/v1/orders", body).want(201).field("id")
	testbed.Until(s.t, "the hold lapses", func() bool { return s.get("/v1/orders/"+id).field("status") == "expired" })
	return id
}

func TestTheExampleCheckout(t *testing.T) {
	t.Parallel()
	program := filepath.Join(t.TempDir(), "checkout")
	if output, err := testbed.GoCommand("build", "-o", program, "../../examples/checkout").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	for name, story := range map[string]func(exampleShop){
		"a lost answer and a double click make one order": func(s exampleShop) {
			id := exampleShop{s.losingReplyTo("CUP", http.StatusServiceUnavailable), program}.run("buy k1 c1 CUP=2", "is held")
			s.run("buy k1 c1 CUP=2", id+" is held")
			s.has("CUP", "5/2/3")
		},
		"a notice may come twice, and a second charge is refunded": func(s exampleShop) {
			id := s.run("buy k1 c1 CUP=2", "is held")
			s.run("paid "+id+" p1", "is paid by p1")
			s.run("paid "+id+" p1", "is paid by p1")
			s.run("paid "+id+" p2", "refund p2")
			s.run("buy k1 c1 CUP=2", "is already paid")
		},
		"a repeated notice for a cancelled order is not refunded again": func(s exampleShop) {
			id := s.run("buy k1 c1 CUP=2", "is held")
			s.run("paid "+id+" p1", "is paid by p1")
			s.post("/v1/orders/"+id+"/cancel", `{"allow_paid":true}`).want(200)
			s.run("paid "+id+" p1", "was paid by p1 and then cancelled")
			s.run("paid "+id+" p2", "refund p2")
		},
		"a late payment takes the stock again": func(s exampleShop) {
			s.run("paid "+s.lapsed("k1", "CUP")+" p1", "is paid by p1")
			s.has("CUP", "5/1/4")
		},
		"a refunded late payment stays refunded after a restock": func(s exampleShop) {
			id := s.lapsed("k1", "PLATE")
			s.run("buy k2 c2 PLATE=1", "is held")
			s.run("paid "+id+" p1", "refund p1")
			s.put("/v1/stock/PLATE", `{"on_hand":9}`).want(200)
			s.run("paid "+id+" p1", "refund p1")
			s.has("PLATE", "9/1/8")
		},
		"a bundle is held whole or not at all": func(s exampleShop) {
			s.run("buy k1 c1 CUP=1 PLATE=2", "sorry, we have only 1 of PLATE left")
			s.has("CUP", "5/0/5")
		},
		"two per customer": func(s exampleShop) {
			s.put("/v1/stock/CUP", `{"limit_per_customer":2}`).want(200)
			s.run("buy k1 c1 CUP=2", "is held")
			s.run("buy k2 c1 CUP=1", "sorry, that is more than one customer may buy")
			s.run("buy k3 c2 CUP=1", "is held")
		},
		"an edit keeps the last unit, and a refused one keeps the cart": func(s exampleShop) {
			id := s.run("buy k1 c1 PLATE=1@500", "is held")
			s.run("edit "+id+" PLATE=1@500 CUP=2@100", "take a payment of 700")
			s.run("edit "+id+" PLATE=1@500 CUP=6@100", "sorry, we have only")
			s.run("paid "+id+" p1 700", "is paid by p1")
			s.run("edit "+id+" CUP=5@100", "sorry, this order is paid")
			s.has("CUP", "5/2/3")
		},
		"a payment for the cart before an edit is refunded, and stays so": func(s exampleShop) {
			id := s.run("buy k1 c1 CUP=1@100", "is held")
			s.run("edit "+id+" CUP=3@100", "take a payment of 300")
			s.run("paid "+id+" p1 100", "refund p1")
			s.run("paid "+id+" p1 100", "refund p1")
			s.has("CUP", "5/0/5")
		},
		"two parcels and an exchange, each of whose notices comes twice": func(s exampleShop) {
			s.put("/v1/stock/CUP", `{"limit_per_customer":2}`).want(200)
			id := s.run("buy k1 c1 CUP=2 PLATE=1", "is held")
			s.run("paid "+id+" p1", "is paid")
			s.run("shipped "+id+" parcel-1 CUP=2", "has more to ship")
			s.run("shipped "+id+" parcel-1 CUP=2", "has more to ship")
			s.run("shipped "+id+" parcel-2 PLATE=1", "has shipped in full")
			replacement := s.run("exchange "+id+" rma-1 CUP=1 CUP=1", "replaces what came back")
			s.run("exchange "+id+" rma-1 CUP=1 CUP=1", replacement+" replaces")
			s.run("shipped "+replacement+" parcel-1 CUP=1", "has shipped in full")
			s.has("CUP", "3/0/3")
			s.run("exchange "+id+" rma-2 CUP=1 PLATE=1", "sorry, we have only 0 of PLATE left; the return is recorded")
		},
		"events resume at the saved cursor": func(s exampleShop) {
			cursor := filepath.Join(filepath.Dir(program), "cursor")
			s.run("paid "+s.run("buy k1 c1 CUP=1", "is held")+" p1", "is paid")
			s.run("events "+cursor, "k1: pack it")
			s.lapsed("k2", "CUP")
			if first := s.run("events "+cursor, "k2: close it"); first != "k2:" {
				s.t.Errorf("the second run began with %s", first)
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := exampleShop{newMerchant(t, "--backend", "memory"), program}
			s.stock("sku,on_hand\nCUP,5\nPLATE,1\n", "import -", 0)
			story(s)
		})
	}
}
