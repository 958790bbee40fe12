package recipe

import (
	"errors"
	"io"
	"net/http"

	"github.com/go-json-experiment/json"

	"github.com/orderd/orderd/domain"
)

const maxBodySize = 1 << 20

// Handler serves the routes that it takes to stock SKUs and to order them.
func Handler(recipe Recipe) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /readyz", func(http.ResponseWriter, *http.Request) {})
	mux.Handle("POST /v1/stock/batch", route(recipe, setStock))
	mux.Handle("POST /v1/orders", route(recipe, placeOrder))
	return mux
}

type problem struct {
	Code   domain.Code `json:"code"`
	Detail string      `json:"detail"`
}

func route(recipe Recipe, handle func(Recipe, *http.Request, []byte) (status int, answer any)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBodySize))
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		status, answer := handle(recipe, r, body)
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_ = json.MarshalWrite(w, answer) // The caller may have given up.
	}
}

func setStock(recipe Recipe, r *http.Request, body []byte) (int, any) {
	var batch struct {
		Items []struct {
			SKU    string `json:"sku"`
			OnHand int64  `json:"on_hand"`
		} `json:"items"`
	}
	if err := json.Unmarshal(body, &batch); err != nil {
		return http.StatusBadRequest, problem{domain.InvalidRequest, err.Error()}
	}
	var results []map[string]int
	for _, item := range batch.Items {
		if err := recipe.stock(r.Context(), item.SKU, item.OnHand); err != nil {
			return http.StatusServiceUnavailable, problem{"unavailable", err.Error()}
		}
		results = append(results, map[string]int{"status": http.StatusOK})
	}
	return http.StatusOK, map[string]any{"results": results}
}

func placeOrder(recipe Recipe, r *http.Request, body []byte) (int, any) {
	var sent struct {
		ID         string `json:"id"`
		CustomerID string `json:"customer_id"`
		Lines      []struct {
			SKU      string `json:"sku"`
			Quantity int64  `json:"quantity"`
		} `json:"lines"`
	}
	err := json.Unmarshal(body, &sent)
	sent.ID = r.Header.Get("Idempotency-Key")
	if err != nil || sent.ID == "" || len(sent.Lines) != 1 || sent.Lines[0].Quantity < 1 {
		return http.StatusBadRequest, problem{domain.InvalidRequest, "send an Idempotency-Key, and an order of one line"}
	}
	line := sent.Lines[0]
	err = recipe.place(r.Context(), order{key: sent.ID, sku: line.SKU, quantity: line.Quantity, body: body})
	switch {
	case errors.Is(err, errSoldOut):
		return http.StatusConflict, problem{domain.InsufficientStock, err.Error()}
	case err != nil:
		return http.StatusServiceUnavailable, problem{"unavailable", err.Error()}
	}
	return http.StatusCreated, sent
}
