package scale_test

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/orderd/orderd/internal/testkit/httpcall"
)

// A shop is a running service.
type shop struct {
	*testing.B
	url string
}

// An answer has the fields that the benchmarks read of any route.
type answer struct {
	ID         string
	Reserved   int
	Items      []json.RawMessage
	NextCursor string `json:"next_cursor"`
	Results    []struct{ Status int }
}

// httpClient keeps a connection for each of the most buyers that a benchmark has.
var httpClient = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 256}}

func (s shop) send(method, path, body string) (a answer, err error) {
	text, err := httpcall.Caller{URL: s.url, Client: httpClient}.Do(s.Context(), method, path, body, "Idempotency-Key: "+rand.Text())
	if err != nil {
		return a, err
	}
	err = json.Unmarshal([]byte(text), &a)
	for _, result := range a.Results {
		if result.Status >= http.StatusMultipleChoices {
			return a, fmt.Errorf("an entry of %s got %d", path, result.Status)
		}
	}
	return a, err
}

func (s shop) call(method, path, body string) answer {
	s.Helper()
	a, err := s.send(method, path, body)
	must(s.B, err)
	return a
}

const (
	batchSize   = 500
	connections = 3
)

func (s shop) inBatches(path, field string, count int, entry func(i int) string) {
	var group errgroup.Group
	group.SetLimit(connections)
	for first := 0; first < count; first += batchSize {
		group.Go(func() error {
			var entries []string
			for i := first; i < min(first+batchSize, count); i++ {
				entries = append(entries, entry(i))
			}
			_, err := s.send("POST", path, fmt.Sprintf(`{%q: [%s]}`, field, strings.Join(entries, ",")))
			return err
		})
	}
	must(s.B, group.Wait())
}

// landmarks say where the oldest orders are.
type landmarks struct {
	orderID   string
	afterPaid time.Time
}

func skuName(i int) string { return fmt.Sprint("SKU-", i) }

// fill begins with five movements, five paid orders and five short holds, which the other orders then bury.
func (s shop) fill(orders int) (oldest landmarks) {
	skus := orders / 10
	s.call("PUT", "/v1/stock/RARE", `{"on_hand": 100}`)
	for range 4 {
		s.call("POST", "/v1/stock/RARE/adjustments", `{"delta": 1}`)
	}
	for range 5 {
		oldest.orderID = s.call("POST", "/v1/orders", `{"customer_id": "rare", "lines": [{"sku": "RARE", "quantity": 1}]}`).ID
		s.call("POST", "/v1/orders/"+oldest.orderID+"/pay", `{"payment_ref": "rare"}`)
	}
	time.Sleep(100 * time.Millisecond) // The store's clock may be a little ahead of this one.
	oldest.afterPaid = time.Now().UTC()
	time.Sleep(100 * time.Millisecond)

	s.stock(skus)
	for range 5 {
		s.call("POST", "/v1/orders", `{"customer_id": "brief", "hold_seconds": 86400, "lines": [{"sku": "SKU-0", "quantity": 1}]}`)
	}
	s.place(orders, skus)
	return oldest
}

func (s shop) stock(skus int) {
	s.inBatches("/v1/stock/batch", "items", skus, func(i int) string { return fmt.Sprintf(`{"sku": %q, "on_hand": 1000000}`, skuName(i)) })
}

// place gives each order a random customer, so that its index entry lands anywhere among the others.
func (s shop) place(orders, skus int) {
	s.inBatches("/v1/orders/batch", "orders", orders, func(i int) string {
		return fmt.Sprintf(`{"idempotency_key": %q, "customer_id": %.8q, "hold_seconds": 2592000, "lines": [{"sku": %q, "quantity": 1}]}`,
			rand.Text(), rand.Text(), skuName(i%skus))
	})
}

// shipAnOrder places, pays and ships one, and returns its path.
func (s shop) shipAnOrder(sku string) (path string, err error) {
	const order = `{"customer_id": %.8q, "external_ref": %.12q, "lines": [{"sku": %q, "quantity": 1, "unit_price": 1250}]}`
	placed, err := s.send("POST", "/v1/orders", fmt.Sprintf(order, rand.Text(), rand.Text(), sku))
	path = "/v1/orders/" + placed.ID
	if err == nil {
		_, err = s.send("POST", path+"/pay", fmt.Sprintf(`{"payment_ref": %q}`, rand.Text()))
	}
	if err == nil {
		_, err = s.send("POST", path+"/ship", "{}")
	}
	return path, err
}
