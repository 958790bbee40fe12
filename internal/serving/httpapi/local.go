package httpapi

import (
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// ProxyHeaders are those by which a proxy shows that it has passed a request on.
var ProxyHeaders = []string{"Forwarded", "Via", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto", "X-Real-Ip"}

func isProxied(r *http.Request) bool {
	return slices.ContainsFunc(ProxyHeaders, func(name string) bool { return r.Header[name] != nil })
}

// IsLocal reports whether a request came straight from this machine. The Host counts
// too, because a web page can point its own name at 127.0.0.1.
func IsLocal(r *http.Request) bool {
	return LoopbackHost(r.RemoteAddr) && LoopbackHost(r.Host) && !isProxied(r)
}

// LoopbackHost reports whether a host, with or without a port, can only be this machine.
func LoopbackHost(hostPort string) bool {
	host := (&url.URL{Host: hostPort}).Hostname()
	address, err := netip.ParseAddr(host)
	return err == nil && address.IsLoopback() || strings.EqualFold(host, "localhost")
}

var sameOrigin = http.NewCrossOriginProtection()

// keepStrangersOut guards a service that has no keys. It listens on loopback only, but a proxy can pass anyone on to
// there, and any web page can make its visitor's browser call it: directly, or under the page's own name.
func (a *api) keepStrangersOut(r *http.Request) error {
	switch {
	case a.Keys.Required():
		return nil
	case !LoopbackHost(r.Host):
		return refuse(forbidden,
			"without API keys orderd answers only to localhost and loopback addresses: use one as the Host, or set up keys")
	case isProxied(r) && r.URL.Path != "/healthz" && r.URL.Path != "/readyz":
		return refuse(forbidden,
			"without API keys orderd takes no requests through a proxy: make a key with orderd key new, and set --keys-file")
	case sameOrigin.Check(r) != nil:
		return refuse(forbidden, "without API keys orderd takes no writes from other web pages: call it from your server")
	}
	return nil
}

// serveMetrics asks all but this machine for an admin key, since the metrics tell how much all shops sell.
func (a *api) serveMetrics(w http.ResponseWriter, r *http.Request) {
	if a.Keys.Required() && !IsLocal(r) {
		c := &call{api: a, ctx: r.Context(), request: r, reads: true}
		if err := c.authorize(adminKey); err != nil {
			writeProblem(c.ctx, w, err)
			return
		}
	}
	a.Metrics.ServeHTTP(w, r)
}
