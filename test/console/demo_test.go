package console_test

import (
	"os"
	"strings"
	"testing"

	"github.com/orderd/orderd/internal/testkit/testbed"
)

func TestTheDemoHasSomeOfEverythingAndGoesOn(t *testing.T) {
	t.Parallel()
	s := &shop{t: t, OrderdServer: testbed.Orderd(t, "--demo")}
	s.get("/v1/locations").has(`"high-street"`, `"sells":false`)
	s.get("/v1/stock").has(`"components":[{`, `"sale_starts_at"`, `"backorder_limit":25`)
	for _, status := range []string{"waiting", "paid", "shipped", "completed", "cancelled", "expired"} {
		s.get("/v1/orders?limit=1&status=" + status).has(`"status":"` + status)
	}
	s.get("/v1/orders?limit=1000&status=completed").has(`"parcel-2"`, `"return-1"`)

	cursor := s.get("/v1/events?cursor=latest").field("next_cursor")
	p := s.browse("/console/events")
	p.see("The last 100 events")
	p.look("events-demo")
	s.get("/v1/events?wait=30&cursor=" + cursor).has(`"type"`)
	if files, err := os.ReadDir(s.Dir); err != nil || len(files) > 0 {
		t.Errorf("the demo left %v on disk, %v", files, err)
	}
}

func TestTheDemoRefusesARealStore(t *testing.T) {
	unused := testbed.FreeAddr(t)
	for _, flags := range [][]string{
		{"--backend", "embedded"},
		{"--backend", "redis", "--redis-url", "redis://" + unused},
		{"--mirror-dsn", "root@tcp(" + unused + ")/orderd"},
	} {
		_, stderr, code := testbed.Run(t, "", append([]string{"serve", "--demo", "--listen", testbed.FreeAddr(t)}, flags...)...)
		if code == 0 || !strings.Contains(stderr, "--demo") {
			t.Errorf("with %v, serve ended with %d: %s", flags, code, stderr)
		}
	}
}
