package recipe

import (
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/orderd/orderd/internal/testkit/testbed"
)

// A yardstick that skipped some of the work would flatter itself.
func TestARecipeSellsItsStockExactlyOnce(t *testing.T) {
	redis := testbed.RedlockNode(t) // It is the store too.
	config := Config{
		Namespace: "recipe", RedisURL: redis.URL, RedlockNodes: []string{redis.URL},
		MySQLDSN: testbed.MySQL(t).DSN, MySQLConnections: 8, EtcdEndpoints: []string{testbed.Etcd(t).Endpoint},
		PostgresURL: testbed.Postgres(t).URL, PostgresConnections: 8,
	}
	for _, config.Recipe = range []string{Lua, RedLock, RowLock, PostgresRowLock, EtcdMutex} {
		t.Run(config.Recipe, func(t *testing.T) {
			recipe, err := Open(t.Context(), config)
			if err != nil {
				t.Fatal(err)
			}
			if status := post(recipe, "/v1/stock/batch", "", `{"items": [{"sku": "A", "on_hand": 7}]}`); status != http.StatusOK {
				t.Fatalf("got %d for the stock", status)
			}
			expectOrders(t, recipe, []string{"a", "a", "a", "a"}, 4)
			expectOrders(t, recipe, []string{"b", "c", "d", "e", "f", "g"}, 2)
			expectOrders(t, recipe, []string{"a", "h"}, 1)
			if err := recipe.Discard(t.Context()); err != nil {
				t.Fatal(err)
			}

			recipe, err = Open(t.Context(), config)
			if err != nil {
				t.Fatal(err)
			}
			expectOrders(t, recipe, []string{"a"}, 0)
			if err := recipe.Discard(t.Context()); err != nil {
				t.Fatal(err)
			}
		})
	}
}

// expectOrders orders two units under each key, all at once.
func expectOrders(t *testing.T, recipe Recipe, keys []string, accepted int) {
	t.Helper()
	var (
		mu      sync.Mutex
		sending sync.WaitGroup
	)
	got := map[int]int{http.StatusCreated: 0, http.StatusConflict: 0}
	for _, key := range keys {
		sending.Go(func() {
			body := fmt.Sprintf(`{"customer_id": %q, "lines": [{"sku": "A", "quantity": 2}]}`, key)
			status := post(recipe, "/v1/orders", key, body)
			mu.Lock()
			defer mu.Unlock()
			got[status]++
		})
	}
	sending.Wait()
	want := map[int]int{http.StatusCreated: accepted, http.StatusConflict: len(keys) - accepted}
	if !maps.Equal(got, want) {
		t.Errorf("the keys %q got the statuses %v, want %v", keys, got, want)
	}
}

func post(recipe Recipe, path, key, body string) int {
	request, response := httptest.NewRequest(http.MethodPost, path, strings.NewReader(body)), httptest.NewRecorder()
	request.Header.Set("Idempotency-Key", key)
	Handler(recipe).ServeHTTP(response, request)
	return response.Code
}
