// Package scale_test measures a large shop that release 1 stored, through the real binaries:
//
//	go test ./test/scale -run '^$' -bench . -benchtime 1x -timeout 1h
package scale_test

import (
	"flag"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/orderd/orderd/internal/process/pause"
	"github.com/orderd/orderd/internal/testkit/testbed"
)

var orders = flag.Int("orders", 1_000_000, "the size of the shop, which has a SKU for every ten orders")

func BenchmarkUpgrade(b *testing.B) {
	eachBackend(b, func(b *testing.B, newStore func() store) {
		s := newStore()
		old := testbed.Release1.Orderd(b, s.flags...)
		oldest := shop{b, old.URL}.fill(*orders)
		stop(old)

		testbed.Binary(b)
		start := time.Now()
		current := testbed.Orderd(b, s.flags...)
		b.ReportMetric(time.Since(start).Seconds(), "s-to-serve")
		for !strings.Contains(current.Log(), "the indexes are filled") {
			must(b, pause.For(b.Context(), 200*time.Millisecond))
		}
		b.ReportMetric(time.Since(start).Seconds(), "s-to-index")
		shop{b, current.URL}.timeSearches(oldest)
		stop(current)

		dump := filepath.Join(b.TempDir(), "dump.jsonl")
		timeTool(b, dump, "dump", s.flags...)
		timeTool(b, os.DevNull, "audit", s.flags...)
		timeTool(b, os.DevNull, "restore", append(newStore().flags, dump)...)
	})
}

// BenchmarkBytes compares the room that the same shop takes in each release. It is a fifth of the size.
func BenchmarkBytes(b *testing.B) {
	eachBackend(b, func(b *testing.B, newStore func() store) {
		perOrder := func(serve func(testbed.TB, ...string) *testbed.OrderdServer) float64 {
			s := newStore()
			before := s.bytes()
			server := serve(b, s.flags...)
			shop{b, server.URL}.fill(*orders / 5)
			stop(server)
			stop(serve(b, s.flags...)) // Opening an embedded store turns its log into tables.
			return float64(s.bytes()-before) / float64(*orders/5)
		}
		old, current := perOrder(testbed.Release1.Orderd), perOrder(testbed.Orderd)
		b.ReportMetric(current, "bytes/order")
		b.ReportMetric(current/old, "of-release-1")
	})
}

// BenchmarkGrowth compares the rate of orders once the shop has them all with the rate once it has a tenth.
func BenchmarkGrowth(b *testing.B) {
	eachBackend(b, func(b *testing.B, newStore func() store) {
		server := testbed.Orderd(b, newStore().flags...)
		s, tenth := shop{b, server.URL}, *orders/10
		s.stock(tenth)
		var took [11]time.Duration
		for i := range took {
			start := time.Now()
			s.place(tenth, tenth)
			took[i] = time.Since(start)
		}
		b.ReportMetric(took[1].Seconds()/took[10].Seconds(), "of-the-early-rate")
		b.ReportMetric(peakMiB(b, server), "MiB")
	})
}

// peakMiB needs Linux.
func peakMiB(b *testing.B, server *testbed.OrderdServer) float64 {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", server.PID()))
	must(b, err)
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	var kiB float64
	_, err = fmt.Sscan(rest, &kiB)
	must(b, err)
	return kiB / 1024
}

func stop(server *testbed.OrderdServer) {
	server.Signal(syscall.SIGTERM)
	server.Wait()
}

// timeSearches reports the median time of each search whose matches are among the oldest orders.
func (s shop) timeSearches(oldest landmarks) {
	named := url.Values{}
	for i := range 100 {
		named.Add("sku", skuName(i*97%(*orders/10)))
	}
	for name, search := range map[string]struct {
		path    string
		matches int
	}{
		"status":         {"/v1/orders?status=paid", 5},
		"customer":       {"/v1/orders?customer_id=rare", 5},
		"payment":        {"/v1/orders?payment_ref=rare", 5},
		"sku":            {"/v1/orders?sku=RARE", 5},
		"created_before": {"/v1/orders?created_before=" + oldest.afterPaid.Format(time.RFC3339Nano), 5},
		"expires_before": {"/v1/orders?expires_before=" + time.Now().UTC().Add(48*time.Hour).Format(time.RFC3339), 5},
		"events":         {"/v1/orders/" + oldest.orderID + "/events", 2},
		"movements":      {"/v1/stock/RARE/movements", 5},
		"named":          {"/v1/stock?" + named.Encode(), 100},
	} {
		times := make([]time.Duration, 9)
		for i := range times {
			start := time.Now()
			page := s.call("GET", search.path, "")
			times[i] = time.Since(start)
			if len(page.Items) != search.matches || page.NextCursor != "" {
				s.Fatalf("%s found %d, with the cursor %q; want %d and no more", name, len(page.Items), page.NextCursor, search.matches)
			}
		}
		slices.Sort(times)
		s.ReportMetric(times[len(times)/2].Seconds()*1000, "ms-"+name)
	}
}

func timeTool(b *testing.B, output, tool string, args ...string) {
	out, err := os.Create(output)
	must(b, err)
	defer out.Close()
	var complaints strings.Builder
	cmd := exec.CommandContext(b.Context(), testbed.Binary(b), append([]string{tool}, args...)...)
	cmd.Stdout, cmd.Stderr = out, &complaints
	start := time.Now()
	if err := cmd.Run(); err != nil {
		b.Fatalf("%s: %v\n%s", tool, err, &complaints)
	}
	b.ReportMetric(time.Since(start).Seconds(), "s-"+tool)
	peakKiB := cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
	b.ReportMetric(float64(peakKiB)/1024, fmt.Sprint("MiB-", tool))
}

func must(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}
