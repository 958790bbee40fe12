package httpapi

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/orderd/orderd/adapters/memory"
)

func TestAPanicCostsOneRequestAndTellsTheCallerNothingOfIt(t *testing.T) {
	handler := New(nil, Options{}) // Any use of the missing service panics.
	got := exchange(handler, http.MethodGet, "/v1/stock/A", "k", "")
	if got.Code != http.StatusInternalServerError || !strings.Contains(got.Body.String(), `"code":"internal"`) || strings.Contains(got.Body.String(), "nil pointer") {
		t.Errorf("got %d: %s", got.Code, got.Body)
	}
	if got := exchange(handler, http.MethodGet, "/healthz", "k", ""); got.Code != http.StatusOK {
		t.Errorf("the next request got %d", got.Code)
	}
}

func FuzzAQuotedKeyIsTheBareKey(f *testing.F) {
	for _, seed := range []string{"k", `"`, `""`, `a"b`, `a\`, `\"`, "é"} {
		f.Add(seed)
	}
	quote := strings.NewReplacer(`\`, `\\`, `"`, `\"`)
	f.Fuzz(func(t *testing.T, key string) {
		got, err := bareKey(keyHeader, `"`+quote.Replace(key)+`"`)
		if got != key || (err != nil) != (key == "") {
			t.Errorf("%q came back as %q, %v", key, got, err)
		}
	})
}

func FuzzEveryWriteGetsAnAnswerInJSON(f *testing.F) {
	const order = `{"customer_id": "c", "external_ref": "r", "metadata": {"a": "b"}, "lines": [{"sku": "A", "quantity": 1, "unit_price": 5}]}`
	for _, body := range []string{order, `{"orders": [` + order + `, 1]}`, `{"items": [{"sku": "A", "on_hand": 9}]}`, `{"delta": -1}`, "{\"\xff\": 1}"} {
		f.Add("k", body)
	}
	f.Fuzz(func(t *testing.T, key, body string) {
		handler := serve(t, memory.New())
		exchange(handler, http.MethodPut, "/v1/stock/A", "stock", `{"on_hand": 5}`)
		for _, path := range []string{"/v1/orders", "/v1/orders/batch", "/v1/stock/batch", "/v1/stock/A/adjustments"} {
			if got := exchange(handler, http.MethodPost, path, key, body); got.Code >= 500 || !jsontext.Value(got.Body.Bytes()).IsValid() {
				t.Errorf("%s answered %d: %s", path, got.Code, got.Body)
			}
		}
	})
}

func TestOnlyThisMachineIsLocal(t *testing.T) {
	for address, want := range map[string]bool{"127.0.0.1:5000": true, "[::1]:5000": true, "192.0.2.1:5000": false, "": false} {
		r := httptest.NewRequestWithContext(t.Context(), http.MethodGet, "http://localhost/metrics", nil)
		r.RemoteAddr = address
		if IsLocal(r) != want {
			t.Errorf("IsLocal of a request from %q is not %t", address, want)
		}
	}
}
