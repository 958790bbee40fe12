// Package tenants_test measures one orderd that serves many tenants, through the real binary.
package tenants_test

import (
	"cmp"
	"context"
	"crypto/sha256"
	"flag"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/orderd/orderd/internal/testkit/httpcall"
	"github.com/orderd/orderd/internal/testkit/testbed"
)

var (
	idleTenants = flag.Int("tenants", 10_000, "how many idle tenants there are")
	window      = flag.Duration("window", 5*time.Second, "how long each measurement lasts")
)

// A platform is an orderd and its store. Tenant i is shop<i>, and its key is key<i>.
type platform struct {
	*testing.B
	args   []string
	store  *testbed.Process // nil for the embedded store
	orderd *testbed.OrderdServer
	client *http.Client
	keys   atomic.Int64

	feedEnd string // a cursor at which the loud tenant waits
}

func onEachBackend(b *testing.B, tenants int, measure func(*platform)) {
	b.Run("embedded", func(b *testing.B) { measure(start(b, tenants, nil, "--data-dir", b.TempDir())) })
	b.Run("redis", func(b *testing.B) {
		redis := testbed.Redis(b)
		measure(start(b, tenants, redis.Process, "--backend", "redis", "--redis-url", redis.URL))
	})
	b.Run("mysql", func(b *testing.B) {
		mysql := testbed.MySQL(b)
		measure(start(b, tenants, mysql.Process, "--backend", "mysql", "--mysql-dsn", mysql.DSN))
	})
}

func start(b *testing.B, tenants int, store *testbed.Process, args ...string) *platform {
	var keys strings.Builder
	for i := range tenants {
		fmt.Fprintf(&keys, "- {tenant: shop%d, sha256: \"%x\"}\n", i, sha256.Sum256(fmt.Append(nil, "key", i)))
	}
	file := filepath.Join(b.TempDir(), "keys.yaml")
	p := &platform{B: b, store: store, args: append(args, "--keys-file", file), client: newClient()}
	p.must(os.WriteFile(file, []byte(keys.String()), 0o600))
	p.orderd = testbed.Orderd(b, p.args...)
	p.forEach(tenants, func(tenant int) error {
		_, err := p.send(b.Context(), p.client, tenant, http.MethodPut, "/v1/stock/A", `{"on_hand": 1000000000}`)
		return err
	})
	b.ReportMetric(0, "ns/op")
	return p
}

func newClient() *http.Client {
	return &http.Client{Timeout: time.Minute, Transport: &http.Transport{MaxIdleConnsPerHost: 10_000}}
}

func (p *platform) must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p *platform) forEach(tenants int, work func(tenant int) error) {
	p.Helper()
	var group errgroup.Group
	group.SetLimit(64)
	for tenant := range tenants {
		group.Go(func() error { return work(tenant) })
	}
	p.must(group.Wait())
}

// send returns an error for any answer but a success.
func (p *platform) send(ctx context.Context, client *http.Client, tenant int, method, path, body string) (string, error) {
	return httpcall.Caller{URL: p.orderd.URL, Client: client}.Do(ctx, method, path, body, "Authorization: Bearer key"+strconv.Itoa(tenant))
}

// newOrder has a reference and no idempotency key, so Go's client never sends it again by itself.
func (p *platform) newOrder(holdSeconds int) string {
	const order = `{"customer_id": "c", "external_ref": "r%d", "hold_seconds": %d, "lines": [{"sku": "A", "quantity": 1}]}`
	return fmt.Sprintf(order, p.keys.Add(1), cmp.Or(holdSeconds, 3600))
}

func (p *platform) order(ctx context.Context, client *http.Client, tenant int) error {
	_, err := p.send(ctx, client, tenant, http.MethodPost, "/v1/orders", p.newOrder(0))
	return err
}

// procFile reads what Linux knows of a process.
func (p *platform) procFile(process *testbed.Process, name string) string {
	text, err := os.ReadFile(fmt.Sprintf("/proc/%d/%s", process.PID(), name))
	p.must(err)
	return string(text)
}

func (p *platform) number(text string) float64 {
	number, err := strconv.ParseFloat(text, 64)
	p.must(err)
	return number
}

// cpuSeconds is the time that orderd and its store have had together.
func (p *platform) cpuSeconds() (seconds float64) {
	const ticksPerSecond, userField, systemField = 100, 11, 12
	for _, process := range []*testbed.Process{p.orderd.Process, p.store} {
		if process != nil {
			_, afterName, _ := strings.Cut(p.procFile(process, "stat"), ") ")
			fields := strings.Fields(afterName)
			seconds += (p.number(fields[userField]) + p.number(fields[systemField])) / ticksPerSecond
		}
	}
	return seconds
}

func (p *platform) residentMiB(process *testbed.Process) float64 {
	_, rest, _ := strings.Cut(p.procFile(process, "status"), "VmRSS:")
	return p.number(strings.Fields(rest)[0]) / 1024
}
