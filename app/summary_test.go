package app

import (
	"fmt"
	"strconv"
	"testing"

	"github.com/orderd/orderd/domain"
)

// The two sizes should take about the same time.
func BenchmarkSummary(b *testing.B) {
	for _, orders := range []int{1000, 100_000} {
		b.Run(fmt.Sprint("orders=", orders), func(b *testing.B) {
			s := start(b, &riggedStore{}, Options{})
			for n := 0; n < orders; n += domain.MaxBatch {
				batch := make([]domain.OrderRequest, domain.MaxBatch)
				for i := range batch {
					batch[i] = oneUnit(strconv.Itoa(n + i))
				}
				if _, err := s.PlaceOrders(b.Context(), tenant, batch); err != nil {
					b.Fatal(err)
				}
			}
			for b.Loop() {
				if summary, err := s.Summary(b.Context(), tenant); err != nil || summary.Unpaid != int64(orders) {
					b.Fatalf("%d orders are unpaid, %v", summary.Unpaid, err)
				}
			}
		})
	}
}
