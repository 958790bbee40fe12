package scale_test

import (
	"crypto/rand"
	"flag"
	"fmt"
	"slices"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/orderd/orderd/internal/testkit/testbed"
)

var waiting = flag.Int("waiting", 100_000, "the length of a long line, and of a draw")

const (
	shortLine = 100
	buyers    = 64
	samples   = 51

	willWait = `"wait_seconds": 2592000, `
)

func onLineBackends(b *testing.B, measure func(b *testing.B, newStore func() store)) {
	for _, backend := range []struct {
		name string
		open func(*testing.B) store
	}{{"embedded", embedded}, {"redis", redis}, {"postgres", postgres}} {
		b.Run(backend.name, func(b *testing.B) { measure(b, func() store { return backend.open(b) }) })
	}
}

func inLineShops(b *testing.B, measure func(shop)) {
	onLineBackends(b, func(b *testing.B, newStore func() store) {
		measure(shop{b, testbed.Orderd(b, newStore().flags...).URL})
	})
}

// openLine takes further fields as JSON that ends in a comma, as does orderOf.
func (s shop) openLine(sku string, onHand int, fields string) {
	s.call("PUT", "/v1/stock/"+sku, fmt.Sprintf(`{%s"on_hand": %d, "waiting_limit": 1000000000}`, fields, onHand))
}

func startingAt(t time.Time) string {
	return fmt.Sprintf(`"sale_starts_at": %q, `, t.UTC().Format(time.RFC3339Nano))
}

func orderOf(sku string, quantity int, fields string) string {
	return fmt.Sprintf(`{%s"customer_id": %.8q, "hold_seconds": 2592000, "lines": [{"sku": %q, "quantity": %d}]}`,
		fields, rand.Text(), sku, quantity)
}

func (s shop) orderMany(count int, sku string, quantity int, fields string) {
	s.inBatches("/v1/orders/batch", "orders", count, func(int) string {
		return orderOf(sku, quantity, fmt.Sprintf(`%s"idempotency_key": %q, `, fields, rand.Text()))
	})
}

func (s shop) awaitReserved(sku string, units int, pause time.Duration) {
	for s.call("GET", "/v1/stock/"+sku, "").Reserved < units {
		time.Sleep(pause)
	}
}

// medians takes the measures in turn, so that a slow spell falls on all alike.
func medians(rounds int, measures ...func(round int)) (milliseconds []float64) {
	times := make([][]float64, len(measures))
	for round := range rounds {
		for i, measure := range measures {
			start := time.Now()
			measure(round)
			times[i] = append(times[i], time.Since(start).Seconds()*1000)
		}
	}
	for _, all := range times {
		slices.Sort(all)
		milliseconds = append(milliseconds, all[rounds/2])
	}
	return milliseconds
}

// BenchmarkJoining compares the rate of joining a line, and a draw, with that of placing orders. Each is a request of its own.
func BenchmarkJoining(b *testing.B) {
	inLineShops(b, func(s shop) {
		const rounds = 7
		each := max(1, *waiting/rounds/buyers)
		rush := func(sku, fields string) func(int) {
			return func(int) {
				var group errgroup.Group
				for range buyers {
					group.Go(func() (err error) {
						for i := 0; i < each && err == nil; i++ {
							_, err = s.send("POST", "/v1/orders", orderOf(sku, 1, fields))
						}
						return err
					})
				}
				must(s.B, group.Wait())
			}
		}
		s.call("PUT", "/v1/stock/PLENTY", `{"on_hand": 1000000000}`)
		s.openLine("LINE", 0, "")
		s.openLine("DRAW", 0, startingAt(time.Now().Add(24*time.Hour)))
		took := medians(rounds, rush("PLENTY", ""), rush("LINE", willWait), rush("DRAW", willWait))
		s.ReportMetric(float64(each*buyers)*1000/took[0], "placed/s")
		s.ReportMetric(took[0]/took[1], "line/placed")
		s.ReportMetric(took[0]/took[2], "draw/placed")
	})
}

// BenchmarkWaitingRoom compares the memory of orderd, and the room in the store, that waiting orders and placed ones take.
// Both are for one SKU, and still have their receipts, which those that wait lose after half an hour.
func BenchmarkWaitingRoom(b *testing.B) {
	onLineBackends(b, func(b *testing.B, newStore func() store) {
		take := func(onHand int, fields string) (memory, stored float64) {
			place := newStore()
			server := testbed.Orderd(b, place.flags...)
			s := shop{b, server.URL}
			s.openLine("A", onHand, "")
			empty := place.bytes()
			s.orderMany(*orders, "A", 1, fields)
			memory = peakMiB(b, server)
			stop(server)
			return memory, float64(place.bytes() - empty)
		}
		placedMemory, placedBytes := take(*orders, "")
		waitingMemory, waitingBytes := take(0, willWait)
		b.ReportMetric(waitingMemory, "MiB-waiting")
		b.ReportMetric(waitingMemory/placedMemory, "memory-waiting/placed")
		b.ReportMetric(waitingBytes/float64(*orders), "bytes-stored/waiting")
		b.ReportMetric(waitingBytes/placedBytes, "stored-waiting/placed")
	})
}

// BenchmarkLongLine compares a long line with a short one: from freeing a unit until it is held again, by the first
// in line or, if nobody in it fits, by a newcomer; and reading ahead, at the front, in the middle and at the end.
func BenchmarkLongLine(b *testing.B) {
	inLineShops(b, func(s shop) {
		lengths := map[string]int{"SHORT": shortLine, "LONG": *waiting}
		places := map[string][]string{}
		for sku, length := range lengths {
			s.openLine(sku, 0, "")
			s.openLine(sku+"-PAIRS", 0, "")
			s.orderMany(length, sku+"-PAIRS", 2, willWait)
			for _, before := range []int{shortLine/2 + samples, max(0, length/2-shortLine), length / 2} {
				s.orderMany(before, sku, 1, willWait)
				places[sku] = append(places[sku], "/v1/orders/"+s.call("POST", "/v1/orders", orderOf(sku, 1, willWait)).ID)
			}
		}
		compare := func(name string, measure func(sku string, round int)) {
			took := medians(samples, func(round int) { measure("SHORT", round) }, func(round int) { measure("LONG", round) })
			s.ReportMetric(took[1], "ms-"+name)
			s.ReportMetric(took[1]/took[0], name+"-long/short")
		}
		compare("freed", func(sku string, round int) {
			s.call("POST", "/v1/stock/"+sku+"/adjustments", `{"delta": 1}`)
			s.awaitReserved(sku, round+1, 200*time.Microsecond)
		})
		compare("none-fits", func(sku string, _ int) {
			s.call("POST", "/v1/stock/"+sku+"-PAIRS/adjustments", `{"delta": 1}`)
			s.call("POST", "/v1/orders", orderOf(sku+"-PAIRS", 1, ""))
		})
		for i, name := range []string{"ahead-front", "ahead-middle", "ahead-end"} {
			compare(name, func(sku string, _ int) { s.call("GET", places[sku][i], "") })
		}
	})
}

// BenchmarkDraw reports how long after the start of a sale the last of its units is held. There is one for every twenty entries.
func BenchmarkDraw(b *testing.B) {
	inLineShops(b, func(s shop) {
		units := *waiting / 20
		s.openLine("A", units, `"limit_per_customer": 9, `+startingAt(time.Now().Add(24*time.Hour)))
		s.orderMany(*waiting, "A", 1, willWait)
		start := time.Now().Add(5 * time.Second)
		s.openLine("A", units, startingAt(start))
		time.Sleep(time.Until(start))
		s.awaitReserved("A", units, 10*time.Millisecond)
		s.ReportMetric(time.Since(start).Seconds(), "s-to-serve")
	})
}
