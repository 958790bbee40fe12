package e2e_test

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/orderd/orderd/client"
)

// behindGateway returns a client whose first request is carried out, but whose attempts get the statuses in place of answers.
func behindGateway(t *testing.T, s service, attempts int, statuses ...int) *client.Client {
	var seen atomic.Int64
	gateway := &http.Client{Transport: roundTripper(func(request *http.Request) (*http.Response, error) {
		n := int(seen.Add(1))
		if n > len(statuses) {
			return http.DefaultTransport.RoundTrip(request)
		}
		if n == 1 {
			reply, err := http.DefaultTransport.RoundTrip(request)
			if err != nil {
				return nil, err
			}
			defer reply.Body.Close()
		}
		own := httptest.NewRecorder()
		own.WriteHeader(statuses[n-1])
		return own.Result(), nil
	})}
	orderd, err := client.New(s.url, client.Options{Attempts: attempts, HTTPClient: gateway})
	if err != nil {
		t.Fatal(err)
	}
	return orderd
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func TestAnAdjustmentWhoseAnswerIsLostCountsOnce(t *testing.T) {
	t.Parallel()
	s := serve(t, "--backend", "memory")
	s.put("/v1/stock/A", `{"on_hand": 0}`).want(200)
	five := client.AdjustmentRequest{SKU: "A", Delta: 5}

	item, err := behindGateway(t, s, 3, 504, 502).AdjustStock(t.Context(), five)
	if err != nil || item.OnHand != 5 || !item.Replayed {
		t.Fatalf("got %+v, %v", item, err)
	}

	orderd := behindGateway(t, s, 2, 502, 429)
	_, err = orderd.AdjustStock(t.Context(), five)
	unknown, ok := errors.AsType[*client.UnknownOutcome](err)
	if !ok {
		t.Fatalf("got %v, want an unknown outcome", err)
	}
	five.IdempotencyKey = unknown.IdempotencyKey
	if item, err := orderd.AdjustStock(t.Context(), five); err != nil || item.OnHand != 10 || !item.Replayed {
		t.Errorf("the second call got %+v, %v", item, err)
	}
}
