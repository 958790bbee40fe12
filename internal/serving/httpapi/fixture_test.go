package httpapi

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/ports"
)

// serve returns the handler of a service without keys.
func serve(t *testing.T, store ports.Store) *api {
	service, err := app.New(t.Context(), store, app.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(service.Close)
	return New(service, Options{}).(*api)
}

// exchange sends a request with an idempotency key.
func exchange(handler http.Handler, method, path, key, body string) *httptest.ResponseRecorder {
	return exchangeAs("", handler, method, path, key, body)
}

func exchangeAs(secret string, handler http.Handler, method, path, key, body string) *httptest.ResponseRecorder {
	request := httptest.NewRequest(method, "http://localhost"+path, strings.NewReader(body))
	request.Header.Set("Authorization", "Bearer "+secret)
	request.Header.Set("Content-Type", jsonType)
	request.Header.Set(keyHeader, key)
	recorder := httptest.NewRecorder()
	handler.ServeHTTP(recorder, request)
	return recorder
}

// succeed returns the body of a response that must be a 2xx.
func succeed(t *testing.T, a *api, method, path, body string) string {
	t.Helper()
	got := exchange(a, method, path, "k", body)
	if got.Code >= http.StatusMultipleChoices {
		t.Fatalf("%s %s answered %d: %.300s", method, path, got.Code, got.Body)
	}
	return got.Body.String()
}

func place(t *testing.T, a *api, key, lines string) (path string) {
	t.Helper()
	got := exchange(a, http.MethodPost, "/v1/orders", key, `{"customer_id": "c", "lines": [`+lines+`]}`)
	if got.Code != http.StatusCreated {
		t.Fatalf("an order got %d: %.300s", got.Code, got.Body)
	}
	return got.Header().Get("Location")
}
