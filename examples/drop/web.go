package main

import (
	"context"
	"crypto/rand"
	"embed"
	"errors"
	"html/template"
	"log"
	"net/http"

	"github.com/go-json-experiment/json"

	"github.com/orderd/orderd/client"
)

//go:embed page/index.html page/page.css page/page.js
var files embed.FS

var index = template.Must(template.ParseFS(files, "page/index.html"))

// customerCookie stands in for signing in. Anyone can get another, and with it another chance in the
// draw: a real shop takes the customer from an account that it has verified.
const customerCookie = "customer"

// handler hears from a page only when its visitor acts. While they wait, the page asks orderd.
func (s *shop) handler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", s.serveIndex)
	mux.Handle("GET /page/", http.FileServerFS(files))
	mux.Handle("GET /order", action(s.latestOrder))
	mux.Handle("POST /join", action(s.join))
	mux.Handle("POST /checkout", action(s.checkOut))
	mux.Handle("POST /pay", action(s.pay))
	mux.Handle("POST /leave", action(s.leave))
	return http.NewCrossOriginProtection().Handler(mux)
}

func (s *shop) serveIndex(w http.ResponseWriter, r *http.Request) {
	if _, err := r.Cookie(customerCookie); err != nil {
		http.SetCookie(w, &http.Cookie{Name: customerCookie, Value: rand.Text(), HttpOnly: true, SameSite: http.SameSiteLaxMode})
	}
	if err := index.Execute(w, map[string]string{"Orderd": s.orderdURL, "Key": s.publicKey, "SKU": sku}); err != nil {
		log.Print(err)
	}
}

// A ticket is all that a page needs to show an order, and to watch it.
type ticket struct {
	client.Progress
	ID    string `json:"id"`
	Token string `json:"token,omitzero"` // An order that was held at once has none.
}

// An action is something that a customer does. It is answered with their ticket, or with the code of a refusal.
type action func(ctx context.Context, customer string) (client.Order, error)

func (act action) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	cookie, err := r.Cookie(customerCookie)
	if err != nil {
		http.Error(w, "no_cookie", http.StatusUnauthorized)
		return
	}
	order, err := act(r.Context(), cookie.Value)
	refusal, refused := errors.AsType[*client.Refusal](err)
	switch {
	case errors.Is(err, errNoOrder):
		w.WriteHeader(http.StatusNoContent)
	case refused && refusal.Status == http.StatusConflict:
		http.Error(w, string(refusal.Code), http.StatusConflict)
	case err != nil:
		log.Print(err)
		http.Error(w, "unavailable", http.StatusBadGateway)
	default:
		w.Header().Set("Content-Type", "application/json")
		progress := client.Progress{Status: order.Status, ExpiresAt: order.ExpiresAt}
		_ = json.MarshalWrite(w, ticket{progress, order.ID, order.Token}) // It fails only if the visitor has gone.
	}
}
