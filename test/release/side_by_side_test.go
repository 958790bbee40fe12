package release_test

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/orderd/orderd/internal/testkit/testbed"
)

func TestAnOldInstanceBesideANewOneDoesNoHarm(t *testing.T) {
	for name, newBackend := range map[string]func(*testing.T) backend{"redis": onRedis, "mysql": onMySQL, "etcd": onEtcd} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			eachRelease(t, func(t *testing.T, release testbed.Release) { runSideBySide(t, release, newBackend(t)) })
		})
	}
}

func runSideBySide(t *testing.T, release testbed.Release, b backend) {
	mirror := testbed.MySQL(t)
	flags := b.with("--mirror-dsn", mirror.DSN, "--compensation-delay", "100ms")
	oldInstance := release.Orderd(t, flags...)
	old := client{t: t, url: oldInstance.URL}
	old.do(put("/v1/stock/mug", `{"on_hand": 1000000}`))
	tables := openTables(t, mirror.DSN, b)

	load := newLoad(t)
	load.run(old, "old", placeAndPay)
	testbed.Until(t, "the old mirror has orders", func() bool { return len(tables.orders()) >= 20 })

	// This one has no mirror, so that the old mirror is alone with an upgraded store at first.
	newInstance := testbed.Orderd(t, b.flags...)
	fresh := client{t: t, url: newInstance.URL}
	load.fenced.Store(true)
	fresh.do(put("/v1/locations/north", `{}`))
	fresh.do(put("/v1/stock/mug", `{"on_hand": 1000000, "location": "north"}`))
	load.run(fresh, "new", func(l *shopLoad, c client, ref string) { shipInParts(l, c, old, ref) })
	load.awaitParcels(15)
	time.Sleep(2 * time.Second) // The old mirror compares its rows with the store once a second.
	tables.expectNoLoss()

	newMirror := testbed.Orderd(t, flags...)
	load.awaitParcels(15)
	load.stop()

	logAnswers(old)
	load.expectKept(fresh)
	tables.expectSameAs(fresh)
	tables.expectNoLoss()
	oldInstance.Kill()
	stop(t, newInstance)
	stop(t, newMirror)
	today.succeed(t, "", "audit", b.flags...)
}

// A shopLoad is callers that write until it is stopped, and remember what they were told.
type shopLoad struct {
	t       *testing.T
	callers sync.WaitGroup
	stopped atomic.Bool
	parcels atomic.Int64
	fenced  atomic.Bool // whether the new instance has started

	mutex        sync.Mutex
	acknowledged map[string]object // the latest answer about each order
	refused      map[string]int    // the old instance's answers to writes that were sent after the fence
}

const (
	callersPerInstance = 3
	maxOrdersPerCaller = 50_000
)

func newLoad(t *testing.T) *shopLoad {
	l := &shopLoad{t: t, acknowledged: map[string]object{}, refused: map[string]int{}}
	t.Cleanup(l.stop)
	return l
}

func (l *shopLoad) run(c client, name string, order func(l *shopLoad, c client, ref string)) {
	for caller := range callersPerInstance {
		l.callers.Go(func() {
			for i := 0; i < maxOrdersPerCaller && !l.stopped.Load(); i++ {
				order(l, c, fmt.Sprint(name, "-", caller, "-", i))
				time.Sleep(25 * time.Millisecond)
			}
		})
	}
}

func (l *shopLoad) stop() {
	l.stopped.Store(true)
	l.callers.Wait()
}

func (l *shopLoad) awaitParcels(more int64) {
	goal := l.parcels.Load() + more
	testbed.Until(l.t, "the new instance has shipped more parcels", func() bool { return l.parcels.Load() >= goal })
}

// write remembers the order in an answer.
func (l *shopLoad) write(c client, r request) answer {
	a := c.send(r)
	if a.ok() {
		l.mutex.Lock()
		defer l.mutex.Unlock()
		l.acknowledged[a.body.text("id")] = a.body
	}
	return a
}

func (l *shopLoad) writeToOld(c client, r request) answer {
	fenced := l.fenced.Load()
	a := l.write(c, r)
	if fenced {
		if a.status/100 != 5 {
			l.t.Errorf("the old instance answered %s with %d: %v", r.path, a.status, a.body)
		}
		l.mutex.Lock()
		defer l.mutex.Unlock()
		l.refused[fmt.Sprint(a.status, " ", a.body.text("code"))]++
	}
	return a
}

func placeAndPay(l *shopLoad, c client, ref string) {
	order := fmt.Sprintf(`{"external_ref": %q, "customer_id": "ann", "lines": [{"sku": "mug", "quantity": 1}]}`, ref)
	if placed := l.writeToOld(c, post("/v1/orders", ref, order)); placed.ok() {
		l.writeToOld(c, post("/v1/orders/"+placed.body.text("id")+"/pay", "", `{"payment_ref": "`+ref+`"}`))
	}
}

// shipInParts makes an order that release 1 would strip if it could write it, and has the old instance try.
func shipInParts(l *shopLoad, c, old client, ref string) {
	order := fmt.Sprintf(`{"external_ref": %q, "customer_id": "bob", "locations": ["north"], "lines": [{"sku": "mug", "quantity": 3}]}`, ref)
	placed := l.write(c, post("/v1/orders", ref, order))
	path := "/v1/orders/" + placed.body.text("id")
	parcel := `{"ref": "s1", "tracking": "T1", "lines": [{"sku": "mug", "quantity": 1}]}`
	if placed.ok() && l.write(c, post(path+"/pay", "", "")).ok() && l.write(c, post(path+"/shipments", "", parcel)).ok() {
		l.writeToOld(old, post(path+"/ship", "", ""))
		l.parcels.Add(1)
	}
}

// expectKept allows for a later version, which a write with an unknown outcome can have made.
func (l *shopLoad) expectKept(c client) {
	l.t.Logf("%d orders were acknowledged; after the fence the old instance answered %v", len(l.acknowledged), l.refused)
	for id, told := range l.acknowledged {
		now := c.get("/v1/orders/" + id)
		if now.number("version") > told.number("version") {
			told = object{"lines": told["lines"], "locations": told["locations"], "created_at": told["created_at"]}
		}
		if !covers(now, told) || now.text("status") == "shipped" {
			l.t.Errorf("an order was acknowledged as\n%v\nand is\n%v", told, now)
		}
	}
	byOld := slices.DeleteFunc(slices.Collect(maps.Values(l.acknowledged)), func(o object) bool { return o.text("customer_id") != "ann" })
	if found := c.all("/v1/orders?sku=mug&customer_id=ann"); len(byOld) < 20 || len(found) < len(byOld) {
		l.t.Errorf("the old instance took %d orders, and %d are found by SKU", len(byOld), len(found))
	}
}

// logAnswers shows what docs/operations.md says about an old instance.
func logAnswers(old client) {
	for _, path := range []string{"/healthz", "/readyz", "/v1/stock/mug", "/v1/stock", "/v1/orders", "/v1/events"} {
		a := old.send(request{method: http.MethodGet, path: path})
		old.t.Logf("the old instance answers GET %s with %d %s", path, a.status, a.body.text("code"))
	}
}
