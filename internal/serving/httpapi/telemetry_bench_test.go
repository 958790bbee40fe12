package httpapi_test

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/orderd/orderd/adapters/memory"
	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/internal/process/telemetry"
	"github.com/orderd/orderd/internal/serving/httpapi"
	"github.com/orderd/orderd/internal/testkit/httpcall"
)

const (
	// telemetryVariable makes the benchmark act as a server, with telemetry "on" or "off".
	telemetryVariable = "ORDERD_BENCH_TELEMETRY"

	ordersPerTurn = 256
)

// BenchmarkTelemetry reports the server's CPU time for an order with default
// telemetry, as a ratio to that with no meter provider. A process can set its
// provider only once, so each server is a child. They take short turns, so that
// both meet the same machine. The store is in memory, where the share is largest.
func BenchmarkTelemetry(b *testing.B) {
	if mode := os.Getenv(telemetryVariable); mode != "" {
		serveAndReportCPU(b, mode == "on")
		return
	}
	for _, clients := range []int{1, 32} {
		b.Run(fmt.Sprint("clients=", clients), func(b *testing.B) {
			on, off := startMeasured(b, "on"), startMeasured(b, "off")
			onBefore, offBefore := on.cpu(), off.cpu()
			for first, second := on, off; b.Loop(); first, second = second, first {
				first.takeOrders(clients)
				second.takeOrders(clients)
			}
			with, without, orders := float64(on.cpu()-onBefore), float64(off.cpu()-offBefore), float64(b.N*ordersPerTurn)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(with/orders, "on-cpu-ns/order")
			b.ReportMetric(without/orders, "off-cpu-ns/order")
			b.ReportMetric(with/without, "on/off")
		})
	}
}

// serveAndReportCPU prints its URL, and then its CPU time for each line of standard input.
func serveAndReportCPU(b *testing.B, withTelemetry bool) {
	if withTelemetry {
		if _, err := telemetry.StartMetrics(); err != nil {
			b.Fatal(err)
		}
	}
	service, err := app.New(b.Context(), memory.New(), app.Options{})
	if err != nil {
		b.Fatal(err)
	}
	server := httptest.NewServer(httpapi.New(service, httpapi.Options{}))
	defer server.Close()
	fmt.Println(server.URL)
	for asked := bufio.NewScanner(os.Stdin); asked.Scan(); {
		var usage syscall.Rusage
		if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
			b.Fatal(err)
		}
		fmt.Println(usage.Utime.Nano() + usage.Stime.Nano())
	}
}

type measuredServer struct {
	b      *testing.B
	caller httpcall.Caller
	orders atomic.Int64
	ask    io.Writer
	answer *bufio.Reader
}

func startMeasured(b *testing.B, mode string) *measuredServer {
	child := exec.CommandContext(b.Context(), os.Args[0], "-test.run=^$", "-test.bench=^BenchmarkTelemetry$", "-test.benchtime=1x")
	child.Env, child.Stderr = append(os.Environ(), telemetryVariable+"="+mode), os.Stderr
	stdin, inErr := child.StdinPipe()
	stdout, outErr := child.StdoutPipe()
	if err := errors.Join(inErr, outErr, child.Start()); err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { _ = child.Wait() })

	s := &measuredServer{b: b, ask: stdin, answer: bufio.NewReader(stdout)}
	_, err := fmt.Fscanln(s.answer, &s.caller.URL)
	if err == nil {
		_, err = s.caller.Do(b.Context(), http.MethodPut, "/v1/stock/A", `{"on_hand": 1000000000}`)
	}
	if err != nil {
		b.Fatal(err)
	}
	s.takeOrders(1) // This warms it up.
	return s
}

func (s *measuredServer) cpu() (used time.Duration) {
	fmt.Fprintln(s.ask)
	if _, err := fmt.Fscanln(s.answer, &used); err != nil {
		s.b.Fatal(err)
	}
	return used
}

func (s *measuredServer) takeOrders(clients int) {
	var group errgroup.Group
	for range clients {
		group.Go(func() (err error) {
			for i := 0; i < ordersPerTurn/clients && err == nil; i++ {
				order := fmt.Sprintf(`{"customer_id": "c", "external_ref": "%d", "lines": [{"sku": "A", "quantity": 1}]}`, s.orders.Add(1))
				_, err = s.caller.Do(s.b.Context(), http.MethodPost, "/v1/orders", order)
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		s.b.Fatal(err)
	}
}
