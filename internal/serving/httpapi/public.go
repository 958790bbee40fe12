package httpapi

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/orderd/orderd/client"
	"github.com/orderd/orderd/domain"
)

// publicPrefix begins the paths that any web page may call.
const publicPrefix = "/v1/public/"

func publicRoutes() []*route {
	const tag = "For browsers"
	return []*route{{
		method: http.MethodGet, path: publicPrefix + "availability", id: "get-availability", tag: tag, access: publicKey,
		summary: "Show whether SKUs can be ordered", description: "Any page may ask. The answer may be a second old.",
		query: []string{"key", "sku"}, repeated: "sku", required: "sku", response: client.Offers{}, handle: getAvailability,
	}, {
		method: http.MethodGet, path: publicPrefix + "orders/{id}", id: "get-progress", tag: tag, access: publicKey,
		summary: "Watch an order that has waited", description: "Any page may ask. The answer may be a second old. A wrong token is not_found.",
		query: []string{"key", "token"}, required: "token", response: client.Progress{},
		codes: []domain.Code{domain.NotFound}, handle: getProgress,
	}}
}

func getAvailability(c *call) (reply, error) {
	offers, err := c.service.Offers(c.ctx, c.tenant, c.query.Values["sku"])
	items := convertAll(offers, func(offer domain.Offer) client.Offer { return client.Offer(offer) })
	return reply{body: &client.Offers{Items: items}}, err
}

func getProgress(c *call) (reply, error) {
	id, err := c.orderID()
	if err != nil {
		return reply{}, err
	}
	p, err := c.service.Progress(c.ctx, c.tenant, id, c.query.Get("token"))
	return reply{body: &client.Progress{Status: p.Status, Ahead: p.Ahead, ExpiresAt: p.ExpiresAt}}, err
}

// runPublic does not confirm the key with the store, which would cost a read for each request.
func (c *call) runPublic(r *route) (reply, error) {
	queryErr := c.query.parse(c.request.URL.RawQuery, r)
	if err := c.authorizeVisitor(); err != nil {
		return reply{}, err
	}
	if err := cmp.Or(c.admitVisitor(), queryErr); err != nil {
		return reply{}, err
	}
	return r.handle(c)
}

// authorizeVisitor refuses a secret key, so that nobody ships a page that holds one.
func (c *call) authorizeVisitor() error {
	key, known := keyless, true
	if c.Keys.Required() {
		key, known = c.Keys.Lookup(strings.TrimSpace(c.query.Get("key")))
	}
	if !known {
		return refuse(unauthenticated, "send a valid public key in the query, as key: make one with orderd key new --public")
	}
	c.caller, c.tenant = key, key.Tenant
	if !key.Public && key != keyless {
		return refuse(forbidden,
			"this key is secret, and must not be in a URL: revoke it if a page has shown it, and make one with orderd key new --public")
	}
	return nil
}

var anyOrigin, exposedHeaders, oneSecond = []string{"*"}, []string{"Retry-After"}, []string{"public, max-age=1"}

// allowAnyOrigin comes before any refusal, so that a page can read those too.
func allowAnyOrigin(header http.Header) {
	header["Access-Control-Allow-Origin"] = anyOrigin
	header["Access-Control-Expose-Headers"] = exposedHeaders
}

// writeCacheable names an answer by its text, so that every instance gives it the same ETag. It returns the status.
func writeCacheable(w http.ResponseWriter, r *http.Request, body any) int {
	text := buffers.Get().(*bytes.Buffer)
	defer recycle(text)
	if err := json.MarshalWrite(text, body, responseOptions); err != nil {
		status, _ := writeProblem(r.Context(), w, err)
		return status
	}
	text.WriteByte('\n')
	sum := sha256.Sum256(text.Bytes())
	tag := `"` + hex.EncodeToString(sum[:8]) + `"`
	header := w.Header()
	header["Etag"], header["Cache-Control"] = []string{tag}, oneSecond

	// This also finds the tag in a list, or where a proxy has made it weak.
	if known := r.Header.Get("If-None-Match"); known == "*" || strings.Contains(known, tag) {
		w.WriteHeader(http.StatusNotModified)
		return http.StatusNotModified
	}
	header["Content-Type"] = jsonHeader
	w.WriteHeader(http.StatusOK)
	_, _ = text.WriteTo(w) // A client that has gone needs no answer.
	return http.StatusOK
}
