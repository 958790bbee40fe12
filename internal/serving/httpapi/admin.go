package httpapi

import (
	"cmp"
	"net/http"
	"strings"
	"time"

	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/serving/apikey"
	"github.com/orderd/orderd/internal/serving/operator"
)

type me struct {
	Tenant   domain.Tenant `json:"tenant" example:"acme"`
	ID       string        `json:"id,omitzero" example:"9f86d081884c" doc:"The key's. Left out by a service that has no keys."`
	Name     string        `json:"name" example:"storefront" doc:"The key's. It may be empty."`
	ReadOnly bool          `json:"read_only" example:"false"`
}

type tenantSummary struct {
	Tenant       domain.Tenant `json:"tenant" example:"acme"`
	Events       uint64        `json:"events" example:"42" doc:"How many it has had, with those that retention has removed."`
	LastActivity time.Time     `json:"last_activity,omitzero" example:"2026-03-01T10:00:00.250Z" doc:"The time of its newest event, if one is kept."`
	Status       string        `json:"status" words:"TenantStatus" example:"active"`
}

const activeTenant = "active"

func newTenantSummary(s *operator.Summary) tenantSummary {
	status := cmp.Or(string(s.Closed), activeTenant)
	return tenantSummary{Tenant: s.Tenant, Events: s.Events, LastActivity: s.LastActivity, Status: status}
}

type keyRequest struct {
	Name     string `json:"name" limit:"label" required:"false" example:"storefront" doc:"Shown in events and in the access log."`
	ReadOnly bool   `json:"read_only" required:"false" example:"false"`
}

type key struct {
	ID        string        `json:"id" example:"9f86d081884c"`
	Key       string        `json:"key,omitzero" example:"orderd_EXAMPLE" doc:"The secret, which only the answer that makes the key has."`
	Tenant    domain.Tenant `json:"tenant" example:"acme"`
	Name      string        `json:"name" example:"storefront"`
	ReadOnly  bool          `json:"read_only" example:"false"`
	Source    string        `json:"source" words:"KeySource" example:"store"`
	CreatedAt time.Time     `json:"created_at,omitzero" example:"2026-03-01T10:00:00Z"`
}

// Where a key lives.
const (
	storedKey = "store"
	fileKey   = "file"
)

func newKey(k *apikey.Key) key {
	out := key{ID: k.ID, Tenant: k.Tenant, Name: k.Name, ReadOnly: k.ReadOnly, Source: fileKey, CreatedAt: k.Created}
	if k.Stored {
		out.Source = storedKey
	}
	return out
}

func adminRoutes() []*route {
	const tag = "Keys and tenants"
	return []*route{{
		method: http.MethodGet, path: "/v1/me", id: "get-me", tag: tag,
		summary: "Show the caller's tenant and key", response: me{}, handle: getMe,
	}, {
		method: http.MethodGet, path: "/admin/v1/tenants", id: "list-tenants", tag: tag, access: adminKey,
		summary: "List the tenants that have data or a key", query: []string{"cursor", "limit"},
		response: page[tenantSummary]{}, handle: listTenants,
	}, {
		method: http.MethodDelete, path: "/admin/v1/tenants/{tenant}", id: "delete-tenant", tag: tag, access: adminKey,
		summary:     "Delete a tenant",
		description: "Revokes its stored keys, and erases its data and webhooks in the background. It is refused while the keys file names the tenant.",
		status:      http.StatusAccepted, codes: []domain.Code{domain.NotFound, domain.Unsupported}, handle: deleteTenant,
	}, {
		method: http.MethodPost, path: "/admin/v1/tenants/{tenant}/keys", id: "create-key", tag: tag, access: adminKey,
		summary:     "Make a key",
		description: "A tenant needs no other creating. Every instance honours the key within 5 seconds.",
		request:     keyRequest{}, optional: true, status: http.StatusCreated, response: key{},
		codes: []domain.Code{domain.TenantDeleting, domain.Unsupported}, handle: createKey,
	}, {
		method: http.MethodGet, path: "/admin/v1/tenants/{tenant}/keys", id: "list-keys", tag: tag, access: adminKey,
		summary: "List a tenant's keys, oldest first", response: page[key]{}, handle: listKeys,
	}, {
		method: http.MethodDelete, path: "/admin/v1/tenants/{tenant}/keys/{id}", id: "revoke-key", tag: tag, access: adminKey,
		summary: "Revoke a stored key", description: "After the answer the key reads and writes nothing, on any instance.",
		status: http.StatusNoContent, codes: []domain.Code{domain.NotFound, domain.Unsupported}, handle: revokeKey,
	}}
}

func getMe(c *call) (reply, error) {
	body := me{Tenant: c.tenant, ID: c.caller.ID, Name: c.caller.Name, ReadOnly: c.caller.ReadOnly}
	return reply{body: body, fromMemory: true}, nil
}

func (c *call) namedTenant() domain.Tenant { return domain.Tenant(c.request.PathValue("tenant")) }

func listTenants(c *call) (reply, error) {
	request, err := c.page()
	if err != nil {
		return reply{}, err
	}
	found, err := c.Operator.Tenants(c.ctx, request)
	return newPage(found, newTenantSummary), err
}

func deleteTenant(c *call) (reply, error) {
	return reply{}, c.Operator.DeleteTenant(c.ctx, c.namedTenant())
}

func createKey(c *call) (reply, error) {
	request, err := decode[keyRequest](c, optionalBody)
	if err != nil {
		return reply{}, err
	}
	grant := apikey.Grant{Tenant: c.namedTenant(), Name: strings.TrimSpace(request.Name), ReadOnly: request.ReadOnly}
	made, secret, err := c.Operator.CreateKey(c.ctx, grant)
	body := newKey(&made)
	body.Key = secret
	c.header.Set("Cache-Control", "no-store")
	return reply{body: body}, err
}

func listKeys(c *call) (reply, error) {
	keys, err := c.Operator.ListKeys(c.ctx, c.namedTenant())
	return newPage(app.Page[apikey.Key]{Items: keys}, newKey), err
}

func revokeKey(c *call) (reply, error) {
	return reply{}, c.Operator.RevokeKey(c.ctx, c.namedTenant(), c.request.PathValue("id"))
}
