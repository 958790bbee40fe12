package httpapi

import (
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"github.com/orderd/orderd/adapters/memory"
	"github.com/orderd/orderd/internal/serving/fair"
)

func TestPublicRoutesTakeOnlyAPublicKeyInTheQuery(t *testing.T) {
	s := newTwoShops(t, memory.New())
	s.loads.Store(0)
	for _, r := range publicRoutes() {
		for key, want := range map[string]int{"": 401, "orderd_public_WRONG": 401, s.owner: 403, s.reader: 403, s.admin: 403} {
			got := s.send(s.public, r.method, r.path+"?key="+key, "")
			if got.Code != want || got.Header().Get("Access-Control-Allow-Origin") != "*" {
				t.Errorf("%s got %d with %v, want %d", r.pattern(), got.Code, got.Header(), want)
			}
		}
	}
	if loads := s.loads.Load(); loads != 0 {
		t.Errorf("refused keys cost the store %d reads", loads)
	}
}

func TestVisitorsCostTheStoreOneReadASecond(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newTwoShops(t, memory.New())
		s.own(http.MethodPut, "/v1/stock/A", `{"on_hand": 1}`, "")
		made := s.send(s.admin, http.MethodPost, "/admin/v1/tenants/owner/keys", `{"public": true}`)
		time.Sleep(time.Minute)
		s.loads.Store(0)
		for range 300 {
			if got := s.send("", http.MethodGet, "/v1/public/availability?sku=A&sku=B&key="+fieldOf(made, "key"), ""); got.Code != http.StatusOK {
				t.Fatalf("got %d: %s", got.Code, got.Body)
			}
			time.Sleep(10 * time.Millisecond)
		}
		if loads := s.loads.Load(); loads != 3 {
			t.Errorf("three seconds took %d reads", loads)
		}
	})
}

func TestVisitorsAndTheCheckoutHaveAShareEach(t *testing.T) {
	s := newTwoShops(t, memory.New())
	shares := s.handler.(*api).shares
	fill := func(pool *fair.Pool) {
		for pool.Take("owner") {
			continue
		}
	}
	statuses := func() [2]int {
		visitor := s.send("", http.MethodGet, "/v1/public/availability?sku=A&key="+s.public, "")
		return [2]int{visitor.Code, s.send(s.owner, http.MethodGet, "/v1/stock", "").Code}
	}
	fill(shares.publicRequests)
	if got := statuses(); got != [2]int{503, 200} {
		t.Errorf("with the visitors' share used up, they and the checkout got %v", got)
	}
	shares.publicRequests.GiveBack("owner")
	fill(shares.requests)
	if got := statuses(); got != [2]int{200, 503} {
		t.Errorf("with the checkout's share used up, visitors and it got %v", got)
	}
}
