// Package webhooks_test measures webhooks through the real binary. The load and the receiver run on the same machine.
package webhooks_test

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/orderd/orderd/internal/testkit/httpcall"
	"github.com/orderd/orderd/internal/testkit/testbed"
	"github.com/orderd/orderd/internal/tools/bench"
)

var (
	window = flag.Duration("window", 2*time.Second, "how long each run at the peak rate lasts")
	rounds = flag.Int("rounds", 5, "how often each figure is measured")
)

// A shop is an orderd, and the receiver of its webhooks.
type shop struct {
	*testing.B
	url, receiverURL string

	mu       sync.Mutex
	arrivals []arrival
}

type arrival struct {
	committed time.Time // when the request's first event was decided, which is just before its commit
	arrived   time.Time
}

func (a arrival) delay() time.Duration { return a.arrived.Sub(a.committed) }

func onEachBackend(b *testing.B, measure func(*shop)) {
	start := func(b *testing.B, store ...string) *shop {
		s := &shop{B: b}
		receiver := httptest.NewServer(s)
		b.Cleanup(receiver.Close)
		s.receiverURL = receiver.URL
		s.url = testbed.Orderd(b, append(store, "--webhook-allow", "127.0.0.1")...).URL
		b.ReportMetric(0, "ns/op")
		return s
	}
	b.Run("embedded", func(b *testing.B) { measure(start(b, "--data-dir", b.TempDir())) })
	b.Run("redis", func(b *testing.B) { measure(start(b, "--backend", "redis", "--redis-url", testbed.Redis(b).URL)) })
}

var timestamp = regexp.MustCompile(`"timestamp":"([^"]+)"`)

// ServeHTTP parses only a body's head, since a real receiver's work is done on another machine.
func (s *shop) ServeHTTP(_ http.ResponseWriter, r *http.Request) {
	head := make([]byte, 100)
	_, readErr := io.ReadFull(r.Body, head)
	_, restErr := io.Copy(io.Discard, r.Body)
	if cmp.Or(readErr, restErr) != nil {
		return // orderd is being stopped.
	}
	committed, err := time.Parse(time.RFC3339, string(timestamp.FindSubmatch(head)[1]))
	if err != nil {
		s.Error(err)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.arrivals = append(s.arrivals, arrival{committed: committed, arrived: time.Now()})
}

// takeArrivals returns those since the last call, of which there must be some.
func (s *shop) takeArrivals() []arrival {
	s.mu.Lock()
	defer s.mu.Unlock()
	taken := s.arrivals
	s.arrivals = nil
	if len(taken) == 0 {
		s.Fatal("the receiver got nothing")
	}
	return taken
}

type answer struct {
	ID     string
	Behind int
}

func (s *shop) send(method, path, body string) (a answer) {
	text, err := httpcall.Caller{URL: s.url}.Do(s.Context(), method, path, body)
	s.must(err)
	if text != "" {
		s.must(json.Unmarshal([]byte(text), &a))
	}
	return a
}

func (s *shop) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// hook returns the path of a new webhook for all events.
func (s *shop) hook(batch int) string {
	return "/v1/webhooks/" + s.send(http.MethodPost, "/v1/webhooks", fmt.Sprintf(`{"url": %q, "batch": %d}`, s.receiverURL, batch)).ID
}

func (s *shop) awaitCaughtUp(hook string) {
	testbed.Until(s, "the webhook has caught up", func() bool { return s.send(http.MethodGet, hook, "").Behind == 0 })
}

// peak returns how many single orders for one SKU are placed in a second.
func (s *shop) peak() (rate float64) {
	target, err := bench.Running(s.url, "")
	s.must(err)
	plan := bench.DefaultPlan()
	plan.Workloads, plan.PeakOnly, plan.Duration = []string{"hot"}, true, *window
	s.must(bench.Run(s.Context(), target, plan, func(result bench.Result) { rate = result.Rate }))
	return rate
}

func median[T cmp.Ordered](values []T) T { return slices.Sorted(slices.Values(values))[len(values)/2] }

func delays(arrivals []arrival) (milliseconds []float64) {
	for _, a := range arrivals {
		milliseconds = append(milliseconds, a.delay().Seconds()*1000)
	}
	return milliseconds
}

// BenchmarkFirstAttempt times single orders from their commit to the receiver: in a steady trickle, and after the webhook has gone idle.
func BenchmarkFirstAttempt(b *testing.B) {
	onEachBackend(b, func(s *shop) {
		s.send(http.MethodPut, "/v1/stock/A", `{"on_hand": 1000000}`)
		hook := s.hook(0)
		measure := func(name string, orders int, gap time.Duration) {
			for i := range orders {
				time.Sleep(gap)
				const order = `{"customer_id": "c", "external_ref": "%s-%d", "lines": [{"sku": "A", "quantity": 1}]}`
				s.send(http.MethodPost, "/v1/orders", fmt.Sprintf(order, name, i))
			}
			s.awaitCaughtUp(hook)
			s.ReportMetric(median(delays(s.takeArrivals())), name+"-p50-ms")
		}
		measure("steady", 40**rounds, 20*time.Millisecond)
		measure("idle", *rounds, 4*time.Second)
	})
}

// BenchmarkKeepingUp has a webhook with batches follow the peak rate of single orders.
// Its pace is the time in which the events were made over the time in which they arrived: 1 if it keeps up.
func BenchmarkKeepingUp(b *testing.B) {
	onEachBackend(b, func(s *shop) {
		hook := s.hook(500)
		var rates, paces, worstDelays []float64
		for range *rounds {
			rates = append(rates, s.peak())
			s.awaitCaughtUp(hook)
			arrivals := s.takeArrivals()
			first, last := arrivals[0], arrivals[len(arrivals)-1]
			paces = append(paces, last.committed.Sub(first.committed).Seconds()/last.arrived.Sub(first.arrived).Seconds())
			worstDelays = append(worstDelays, slices.Max(delays(arrivals)))
		}
		s.ReportMetric(median(rates), "orders/s")
		s.ReportMetric(median(paces), "pace")
		s.ReportMetric(median(worstDelays), "worst-delay-ms")
	})
}

// BenchmarkCost gives the peak rate of orders with one live webhook, as a ratio to the rate with none in the same round.
func BenchmarkCost(b *testing.B) {
	onEachBackend(b, func(s *shop) {
		const none, single, batched = -1, 0, 500
		peakWith := func(batch int) float64 {
			if batch == none {
				return s.peak()
			}
			hook := s.hook(batch)
			rate := s.peak()
			s.send(http.MethodDelete, hook, "")
			s.takeArrivals()
			return rate
		}
		var singles, batches []float64
		turns := []int{none, single, batched}
		for range *rounds {
			rates := make(map[int]float64)
			for _, batch := range turns {
				rates[batch] = peakWith(batch)
			}
			singles = append(singles, rates[single]/rates[none])
			batches = append(batches, rates[batched]/rates[none])
			turns = append(turns[1:], turns[0]) // The store grows, so each takes its turn at going first.
		}
		s.ReportMetric(median(singles), "single-ratio")
		s.ReportMetric(median(batches), "batch-ratio")
	})
}
