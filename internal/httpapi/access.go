package httpapi

import (
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"github.com/orderd/orderd/domain"
)

// keylessTenant is the one tenant of a service that has no keys.
const keylessTenant domain.Tenant = "default"

var sameOrigin = http.NewCrossOriginProtection()

// keepBrowsersOut guards a service that has no keys. It listens on loopback
// only, but any web page can make its visitor's browser call loopback: directly,
// or under the page's own name, by pointing that name at 127.0.0.1.
func (a *api) keepBrowsersOut(r *http.Request) error {
	switch {
	case a.Keys.Required():
		return nil
	case !LoopbackHost(r.Host):
		return refuse(forbidden, "without API keys orderd answers only to localhost and loopback addresses: use one as the Host, or set up keys")
	case sameOrigin.Check(r) != nil:
		return refuse(forbidden, "without API keys orderd takes no writes from other web pages: call it from your server")
	}
	return nil
}

// LoopbackHost reports whether a host, with or without a port, can only be this machine.
func LoopbackHost(hostPort string) bool {
	host := (&url.URL{Host: hostPort}).Hostname()
	address, err := netip.ParseAddr(host)
	return err == nil && address.IsLoopback() || strings.EqualFold(host, "localhost")
}

// authorize finds the caller's tenant.
func (c *call) authorize() error {
	if !c.Keys.Required() {
		c.tenant = keylessTenant
		return nil
	}
	scheme, key, _ := strings.Cut(c.request.Header.Get("Authorization"), " ")
	grant, known := c.Keys.Lookup(strings.TrimSpace(key))
	if !known || !strings.EqualFold(scheme, "Bearer") {
		c.header.Set("WWW-Authenticate", "Bearer")
		return refuse(unauthenticated, "send a valid API key, as Authorization: Bearer <key>")
	}
	if grant.ReadOnly && c.request.Method != http.MethodGet && c.request.Method != http.MethodHead {
		return refuse(forbidden, "this API key is read-only: use one that may write")
	}
	c.tenant = grant.Tenant
	return nil
}
