package httpapi

import (
	"strings"

	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/serving/apikey"
)

// keylessTenant is the one tenant of a service that has no keys.
const keylessTenant domain.Tenant = "default"

// An access says who may use a route. A route that says nothing is closed to all but a tenant's key.
type access int

const (
	tenantKey access = iota
	adminKey
	publicKey
	anyone
)

// accessTo returns what a path that has no route asks for, so that only a key tells which routes exist.
func accessTo(path string) access {
	switch {
	case strings.HasPrefix(path, publicPrefix):
		return anyone
	case strings.HasPrefix(path, "/v1/"):
		return tenantKey
	case strings.HasPrefix(path, "/admin/"):
		return adminKey
	}
	return anyone
}

var keyless = &apikey.Key{Grant: apikey.Grant{Tenant: keylessTenant}}

// authorize finds the caller's key and tenant.
func (c *call) authorize(needed access) error {
	if err := c.authenticate(needed); err != nil {
		return err
	}
	c.tenant = c.caller.Tenant
	switch {
	case c.caller.Public:
		return refuse(forbidden, "a public key opens only the routes under /v1/public: use a secret key, from your server")
	case needed == adminKey && !c.caller.Admin:
		return refuse(forbidden, "this route needs an admin key: make one with orderd key new --admin")
	case needed != adminKey && c.caller.Admin:
		return refuse(forbidden, "an admin key has no tenant: use a key of the tenant that is meant")
	case c.caller.ReadOnly && !c.reads:
		return refuse(forbidden, "this API key is read-only: use one that may write")
	case !c.reads && c.caller != keyless:
		c.service = c.service.As(app.Caller{Actor: domain.Actor{ID: c.caller.ID, Name: c.caller.Name}, Admit: c.confirmKeyIn})
	}
	return nil
}

func (c *call) authenticate(needed access) error {
	switch {
	case !c.Keys.Required() && needed == adminKey:
		return refuse(unauthenticated,
			"this route needs an admin key: make one with orderd key new --admin, and set --keys-file")
	case !c.Keys.Required():
		c.caller = keyless
		return nil
	}
	scheme, secret, _ := strings.Cut(c.request.Header.Get("Authorization"), " ")
	key, known := c.Keys.Lookup(strings.TrimSpace(secret))
	if !known || !strings.EqualFold(scheme, "Bearer") {
		return refuse(unauthenticated, "send a valid API key, as Authorization: Bearer <key>")
	}
	c.caller = key
	return nil
}
