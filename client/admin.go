package client

import (
	"context"
	"iter"
	"net/http"
	"net/url"
	"time"
)

// A Key is an API key of a tenant.
type Key struct {
	ID        string    `json:"id" example:"9f86d081884c"`
	Secret    string    `json:"key,omitzero" example:"orderd_EXAMPLE" doc:"The secret, which only the answer that makes the key has."`
	Tenant    string    `json:"tenant" example:"acme"`
	Name      string    `json:"name" example:"storefront"`
	ReadOnly  bool      `json:"read_only" example:"false"`
	Public    bool      `json:"public" example:"false"`
	Source    string    `json:"source" words:"KeySource" example:"store"` // "store", or "file" for one that cannot be revoked here
	CreatedAt time.Time `json:"created_at,omitzero" example:"2026-03-01T10:00:00Z"`
}

// Me returns the Tenant, ID, Name and ReadOnly of the client's own key.
func (c *Client) Me(ctx context.Context) (Key, error) {
	return call[Key](ctx, c, get("/v1/me"))
}

// An AdminKey is a key of the keys file that manages tenants.
type AdminKey struct {
	ID       string `json:"id" example:"9f86d081884c"`
	Name     string `json:"name" example:"operator"`
	ReadOnly bool   `json:"read_only" example:"false"`
}

// Admin is [Client.Me] for an admin key.
func (c *Client) Admin(ctx context.Context) (AdminKey, error) {
	return call[AdminKey](ctx, c, get("/admin/v1/me"))
}

// A KeyRequest describes a new key.
type KeyRequest struct {
	Name      string `json:"name" limit:"label" required:"false" example:"storefront" doc:"Shown in events and in the access log."`
	ReadOnly  bool   `json:"read_only" required:"false" example:"false"`
	Public    bool   `json:"public,omitzero" required:"false" example:"false" doc:"Make a key that may be printed in a page, and opens only the routes under /v1/public."`
	NewTenant bool   `json:"new_tenant,omitzero" required:"false" example:"false" doc:"Refuse if the tenant exists, so that the key cannot open another shop."`
}

// CreateKey makes a key, and needs an admin key. A repeat would make a
// second, so it is not sent again after an attempt whose outcome is unknown.
func (c *Client) CreateKey(ctx context.Context, tenant string, key KeyRequest) (Key, error) {
	return call[Key](ctx, c, request{method: http.MethodPost, path: keysPath(tenant), body: key, unrepeatable: true})
}

// Keys lists a tenant's keys, oldest first. It needs an admin key.
func (c *Client) Keys(ctx context.Context, tenant string) iter.Seq2[Key, error] {
	return list[Key](ctx, c, keysPath(tenant), nil)
}

// RevokeKey revokes a stored key, and disables the webhooks that it made or whose URL it set. It needs an admin key.
func (c *Client) RevokeKey(ctx context.Context, tenant, id string) error {
	return c.send(ctx, request{method: http.MethodDelete, path: keysPath(tenant) + segment(id)}, nil)
}

// RetireKey is [Client.RevokeKey] for a key that has not leaked: its webhooks go on.
func (c *Client) RetireKey(ctx context.Context, tenant, id string) error {
	keep := url.Values{"keep_webhooks": {"true"}}
	return c.send(ctx, request{method: http.MethodDelete, path: keysPath(tenant) + segment(id), query: keep}, nil)
}

// A Tenant is one shop of a service.
type Tenant struct {
	Name         string    `json:"tenant" example:"acme"`
	Events       uint64    `json:"events" example:"42" doc:"How many it has had, with those that retention has removed."`
	LastActivity time.Time `json:"last_activity,omitzero" example:"2026-03-01T10:00:00.250Z" doc:"The time of its newest event, if one is kept."`
	Status       string    `json:"status" words:"TenantStatus" example:"active"` // "active", "deleting" or "restoring"
}

// Tenant reads one. It needs an admin key.
func (c *Client) Tenant(ctx context.Context, name string) (Tenant, error) {
	return call[Tenant](ctx, c, get(tenantsPath+segment(name)))
}

// Tenants lists the tenants that have data or a key. It needs an admin key.
func (c *Client) Tenants(ctx context.Context) iter.Seq2[Tenant, error] {
	return list[Tenant](ctx, c, tenantsPath, nil)
}

// DeleteTenant revokes a tenant's stored keys, and has its data erased in the background. It needs an admin key.
func (c *Client) DeleteTenant(ctx context.Context, tenant string) error {
	return c.send(ctx, request{method: http.MethodDelete, path: tenantsPath + segment(tenant)}, nil)
}

const tenantsPath = "/admin/v1/tenants"

func keysPath(tenant string) string { return tenantsPath + segment(tenant) + "/keys" }
