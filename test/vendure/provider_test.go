package vendure_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
)

// provider is where the shop's card payments go. It outlives the shop, so it knows who was really charged.
type provider struct {
	*httptest.Server
	mu      sync.Mutex
	charges map[string]int
	during  map[string]func(http.ResponseWriter)
}

func newProvider(t *testing.T) *provider {
	p := &provider{charges: map[string]int{}, during: map[string]func(http.ResponseWriter){}}
	p.Server = httptest.NewServer(http.HandlerFunc(p.charge))
	t.Cleanup(p.Close)
	return p
}

func (p *provider) charge(w http.ResponseWriter, r *http.Request) {
	code := strings.TrimPrefix(r.URL.Path, "/")
	p.mu.Lock()
	p.charges[code]++
	during := p.during[code]
	delete(p.during, code)
	p.mu.Unlock()
	if during != nil {
		during(w)
	}
}

// duringCharge runs something after the buyer's next charge is made, and before the shop hears of it.
func (p *provider) duringCharge(b *buyer, during func(http.ResponseWriter)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.during[b.code] = during
}

func (p *provider) chargesOf(buyers ...*buyer) (n int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, b := range buyers {
		n += p.charges[b.code]
	}
	return n
}
