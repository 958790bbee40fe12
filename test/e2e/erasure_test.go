package e2e_test

import (
	"database/sql"
	"fmt"
	"strings"
	"syscall"
	"testing"

	"github.com/orderd/orderd/internal/testkit/testbed"
)

func TestErasingACustomer(t *testing.T) {
	runStories(t, map[string]func(shop){
		"an erased order is never revived":   anErasedOrderIsNeverRevived,
		"an erased order stores nothing new": anErasedOrderStoresNothingNew,
	})
}

func (o shopOrder) awaitErasure() {
	o.t.Helper()
	testbed.Until(o.t, "the order is erased", func() bool { return o.get(o.path).field("customer_id") == "erased" })
}

func anErasedOrderIsNeverRevived(s shop) {
	s.stock("A=5")
	s.remove("/v1/customers/nobody").want(202)
	o := s.placed(s.hold("A=1"))
	s.remove("/v1/customers/ann").refused(409, "orders_open", `"external_ref":"cart/1"`)
	s.remove(cartPath).want(204)
	s.remove("/v1/customers/ann").want(202)
	for range 2 { // The first round may come before the work is done.
		s.hold("A=1").refused(409, "order_expired", "erased")
		o.do("pay", `"reacquire": true`).refused(409, "order_expired")
		o.awaitErasure()
	}
	o.history("created expired erased")
	s.order("A=1").want(201, `"customer_id":"ann"`)
}

func anErasedOrderStoresNothingNew(s shop) {
	s.stock("A=5")
	o := s.paid("A=2*100", `"external_ref": "kept"`)
	o.parcel("p", "A=1").want(200)
	o.parcel("q", "A=1").want(200)
	s.remove("/v1/customers/ann").want(202)
	o.awaitErasure()
	o.amend("", `"metadata": {"name": "secret"}`).want(200, `"total":200`, `"external_ref":"kept"`)
	o.parcel("p", "A=1", `"tracking": "secret"`).want(200)
	for range 2 {
		o.takeBack("r", "A=1", true, `"reason": "secret"`).want(200)
	}
	o.void(`"ref": "q"`, `"reason": "secret"`).want(200)
	o.amend("", `"customer_id": "secret"`).refused(409, "invalid_transition")
	o.parcel("again", "A=1", `"tracking": "secret"`).want(200)
	s.equal("whether it shows", strings.Contains(s.get(o.path).text+s.get("/v1/events").text, "secret"), "false")
}

// The mirror keeps the orders that retention removes, so no event can reach them.
func TestAnErasureOutlivesAKillAndReachesTheMirrorAndTheDump(t *testing.T) {
	t.Parallel()
	mysql := testbed.MySQL(t)
	db := orPanic(sql.Open("mysql", mysql.DSN))
	defer db.Close()
	mirrored := func(where string, want int) {
		t.Helper()
		testbed.Until(t, fmt.Sprint(want, " rows have ", where), func() bool {
			var got int
			return db.QueryRow("SELECT COUNT(*) FROM orderd_mirror_orders WHERE "+where).Scan(&got) == nil && got == want
		})
	}
	buy := func(s shop) shopOrder {
		o := s.paid("A=1", `"customer_id": "secret"`, `"metadata": {"street": "secret"}`)
		o.parcel("p", "A=1", `"tracking": "secret"`).want(200)
		return o
	}
	store := newEmbeddedStore(t)
	server := serve(t, onStore(store, "--mirror-dsn", mysql.DSN, "--retain", "1s")...)
	s := shop{server.caller}
	s.set("A", `"on_hand": 9`, `"limit_per_customer": 5`).want(200)
	retired := buy(s)
	testbed.Until(t, "retention removes the order", func() bool { return s.get(retired.path).status == 404 })
	server.Signal(syscall.SIGTERM)
	server.Wait()

	// With the mirror out of reach, the erasure cannot finish.
	proxy := testbed.Proxy(t, mysql.Addr)
	proxy.Cut()
	server = serve(t, onStore(store, "--mirror-dsn", strings.Replace(mysql.DSN, mysql.Addr, proxy.Addr, 1))...)
	s = shop{server.caller}
	buy(s)
	s.remove("/v1/customers/secret").want(202)
	server.Signal(syscall.SIGKILL)
	server.Wait()
	expectExit(t, 0, "no breach", "", onStore(store, "audit")...)

	admin := testbed.FreeAddr(t)
	server = serve(t, onStore(store, "--mirror-dsn", mysql.DSN, "--admin-listen", admin)...)
	mirrored("customer_id = 'erased'", 2)
	mirrored("CONCAT_WS(' ', customer_id, metadata, more) LIKE '%secret%'", 0)
	testbed.Until(t, "the erasure ends", func() bool {
		dump, _, status := testbed.Run(t, "", "dump", "--admin-url", "http://"+admin)
		return status == 0 && strings.Contains(dump, "order.erased") && !strings.Contains(dump, "secret")
	})
	server.Signal(syscall.SIGTERM)
	server.Wait()
	expectExit(t, 0, "no breach", "", onStore(store, "audit")...)
}
