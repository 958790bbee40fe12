package formats_test

import (
	"strings"
	"testing"

	clientv3 "go.etcd.io/etcd/client/v3"

	"github.com/orderd/orderd/adapters/etcd"
	"github.com/orderd/orderd/internal/testkit/testbed"
	"github.com/orderd/orderd/ports"
)

// Each line of the fixture is a key, without its namespace, and a value.
func TestEtcd(t *testing.T) {
	t.Parallel()
	endpoints := testbed.EtcdEndpoints(t)
	client, err := clientv3.New(clientv3.Config{Endpoints: endpoints})
	must(t, err)
	defer client.Close()

	pin(t, "etcd.txt", func(t *testing.T) rawStore {
		namespace := testbed.Namespace()
		put := func(words []string) {
			_, err := client.Put(t.Context(), namespace+words[0], words[1])
			must(t, err)
		}
		return rawStore{
			open: func() (ports.Store, error) {
				return etcd.Open(t.Context(), etcd.Config{Endpoints: endpoints, Namespace: namespace})
			},
			load:    func(fixture string) { eachLineOfWords(t, fixture, put) },
			advance: func() { put([]string{"/d/m/format", newerFormat}) },
			save: func() string {
				found, err := client.Get(t.Context(), namespace+"/", clientv3.WithPrefix())
				must(t, err)
				var fixture strings.Builder
				for _, entry := range found.Kvs {
					fixture.WriteString(quoteWords(strings.TrimPrefix(string(entry.Key), namespace), string(entry.Value)))
				}
				return fixture.String()
			},
		}
	})
}
