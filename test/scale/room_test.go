package scale_test

import (
	"testing"

	clientv3 "go.etcd.io/etcd/client/v3"

	"github.com/orderd/orderd/internal/testkit/testbed"
)

const (
	warmUpOrders = 100
	sampleOrders = 1000
	sampleSKUs   = 100
)

// BenchmarkRoom reports the bytes that a whole order takes on the servers whose room is fixed.
func BenchmarkRoom(b *testing.B) {
	b.Run("redis", func(b *testing.B) {
		server := redis(b)
		b.ReportMetric(warmShop(b, server.flags).bytesPerOrder(server.bytes), "bytes/order")
	})
	b.Run("etcd", func(b *testing.B) {
		endpoint := testbed.Etcd(b).Endpoint
		admin, err := clientv3.New(clientv3.Config{Endpoints: []string{endpoint}})
		must(b, err)
		defer admin.Close()
		status := func() *clientv3.StatusResponse {
			// Pages that were freed count as in use until later writes have reached the disk, which a hash forces.
			for range 3 {
				_, err := admin.Put(b.Context(), "probe", "")
				must(b, err)
				_, err = admin.HashKV(b.Context(), endpoint, 0)
				must(b, err)
			}
			status, err := admin.Status(b.Context(), endpoint)
			must(b, err)
			return status
		}
		compacted := func() int64 {
			_, err := admin.Compact(b.Context(), status().Header.Revision, clientv3.WithCompactPhysical())
			must(b, err)
			return status().DbSizeInUse
		}

		s := warmShop(b, []string{"--backend", "etcd", "--etcd-endpoints", endpoint})
		before := compacted()
		b.ReportMetric(s.bytesPerOrder(func() int64 { return status().DbSizeInUse }), "bytes/order")
		b.ReportMetric(float64(compacted()-before)/sampleOrders, "compacted-bytes/order")
		_, err = admin.Defragment(b.Context(), endpoint)
		must(b, err)
		b.ReportMetric(float64(status().DbSizeInUse-before)/sampleOrders, "defragmented-bytes/order")
	})
}

// warmShop has had enough orders that what a server allocates once is not counted.
func warmShop(b *testing.B, flags []string) shop {
	s := shop{b, testbed.Orderd(b, flags...).URL}
	s.stock(sampleSKUs)
	s.completeOrders(warmUpOrders)
	return s
}

func (s shop) bytesPerOrder(bytes func() int64) float64 {
	before := bytes()
	s.completeOrders(sampleOrders)
	return float64(bytes()-before) / sampleOrders
}

// completeOrders sends each step by itself and with a key, which is what takes most room.
func (s shop) completeOrders(count int) {
	for i := range count {
		path, err := s.shipAnOrder(skuName(i % sampleSKUs))
		must(s.B, err)
		s.call("POST", path+"/complete", "{}")
	}
}
