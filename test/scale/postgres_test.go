package scale_test

import (
	"flag"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/orderd/orderd/internal/testkit/testbed"
)

var loadFor = flag.Duration("load-for", 10*time.Minute, "how long BenchmarkPostgresUnderLoad lasts")

// BenchmarkPostgresSearch fills the shop with this release, since release 1 had no such backend.
func BenchmarkPostgresSearch(b *testing.B) {
	s := shop{b, testbed.Orderd(b, postgres(b).flags...).URL}
	s.timeSearches(s.fill(*orders))
}

// BenchmarkPostgresUnderLoad places, pays and ships orders on a server with default autovacuum.
// It compares the rate in the last tenth of the time with that in the first.
func BenchmarkPostgresUnderLoad(b *testing.B) {
	const buyers, skus, parts = 256, 1000, 10
	s := shop{b, testbed.Orderd(b, postgres(b).flags...).URL}
	s.stock(skus)
	var shipped [parts]atomic.Int64
	var buying errgroup.Group
	start := time.Now()
	for buyer := range buyers {
		buying.Go(func() error {
			for i := buyer; ; i += buyers {
				_, err := s.shipAnOrder(skuName(i % skus))
				part := time.Since(start) * parts / *loadFor
				if err != nil || part >= parts {
					return err
				}
				shipped[part].Add(1)
			}
		})
	}
	must(b, buying.Wait())
	var rates []int
	for i := range shipped {
		rates = append(rates, int(float64(shipped[i].Load())*parts/loadFor.Seconds()))
	}
	b.Logf("orders shipped a second, in each tenth: %v", rates)
	b.ReportMetric(float64(shipped[parts-1].Load())/float64(shipped[0].Load()), "of-the-early-rate")
}
