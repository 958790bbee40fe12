package httpapi

import (
	"cmp"
	"errors"
	"net/http"
	"strings"

	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/client"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/serving/apikey"
	"github.com/orderd/orderd/internal/serving/operator"
	"github.com/orderd/orderd/ports"
)

type me struct {
	Tenant   domain.Tenant `json:"tenant" example:"acme"`
	ID       string        `json:"id,omitzero" example:"9f86d081884c" doc:"The key's. Left out by a service that has no keys."`
	Name     string        `json:"name" example:"storefront" doc:"The key's. It may be empty."`
	ReadOnly bool          `json:"read_only" example:"false"`
}

const activeTenant = "active"

func newTenantSummary(s *operator.Summary) client.Tenant {
	status := cmp.Or(string(s.Closed), activeTenant)
	return client.Tenant{Name: string(s.Tenant), Events: s.Events, LastActivity: s.LastActivity, Status: status}
}

// Where a key lives.
const (
	storedKey = "store"
	fileKey   = "file"
)

// ShowKey returns a key as the API shows it.
func ShowKey(k *apikey.Key) client.Key {
	out := client.Key{
		ID: k.ID, Tenant: string(k.Tenant), Name: k.Name, ReadOnly: k.ReadOnly, Public: k.Public, Source: fileKey, CreatedAt: k.Created,
	}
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
		method: http.MethodGet, path: "/admin/v1/me", id: "get-admin", tag: tag, access: adminKey,
		summary: "Show the caller's admin key", response: client.AdminKey{}, handle: getAdmin,
	}, {
		method: http.MethodGet, path: "/admin/v1/tenants/{tenant}", id: "get-tenant", tag: tag, access: adminKey,
		summary: "Read a tenant", response: client.Tenant{}, codes: []domain.Code{domain.NotFound}, handle: getTenant,
	}, {
		method: http.MethodGet, path: "/admin/v1/tenants", id: "list-tenants", tag: tag, access: adminKey,
		summary: "List the tenants that have data or a key", query: []string{"cursor", "limit"},
		response: page[client.Tenant]{}, handle: listTenants,
	}, {
		method: http.MethodDelete, path: "/admin/v1/tenants/{tenant}", id: "delete-tenant", tag: tag, access: adminKey,
		summary:     "Delete a tenant",
		description: "Revokes its stored keys, and erases its data and webhooks in the background. It is refused while the keys file names the tenant.",
		status:      http.StatusAccepted, codes: []domain.Code{domain.NotFound}, handle: deleteTenant,
	}, {
		method: http.MethodPost, path: "/admin/v1/tenants/{tenant}/keys", id: "create-key", tag: tag, access: adminKey,
		summary:     "Make a key",
		description: "A tenant needs no other creating. Every instance honours the key within 5 seconds.",
		request:     client.KeyRequest{}, optional: true, status: http.StatusCreated, response: client.Key{},
		codes: []domain.Code{domain.TenantDeleting}, handle: createKey,
	}, {
		method: http.MethodGet, path: "/admin/v1/tenants/{tenant}/keys", id: "list-keys", tag: tag, access: adminKey,
		summary: "List a tenant's keys, oldest first", response: page[client.Key]{}, handle: listKeys,
	}, {
		method: http.MethodDelete, path: "/admin/v1/tenants/{tenant}/keys/{id}", id: "revoke-key", tag: tag, access: adminKey,
		summary: "Revoke a stored key", query: []string{"keep_webhooks"},
		description: "After the answer the key reads and writes nothing, on any instance. The webhooks that it made, or whose URL it set, are disabled.",
		status:      http.StatusNoContent, codes: []domain.Code{domain.NotFound}, handle: revokeKey,
	}}
}

func getMe(c *call) (reply, error) {
	body := me{Tenant: c.tenant, ID: c.caller.ID, Name: c.caller.Name, ReadOnly: c.caller.ReadOnly}
	return reply{body: body, fromMemory: true}, nil
}

func (c *call) namedTenant() domain.Tenant { return domain.Tenant(c.request.PathValue("tenant")) }

func getAdmin(c *call) (reply, error) {
	return reply{body: client.AdminKey{ID: c.caller.ID, Name: c.caller.Name, ReadOnly: c.caller.ReadOnly}}, nil
}

func getTenant(c *call) (reply, error) {
	summary, err := c.Operator.Tenant(c.ctx, c.namedTenant())
	return reply{body: newTenantSummary(&summary)}, err
}

func listTenants(c *call) (reply, error) {
	request := c.query.page()
	if c.query.err != nil {
		return reply{}, c.query.err
	}
	found, err := c.Operator.Tenants(c.ctx, request)
	return newPage(found, newTenantSummary), err
}

func deleteTenant(c *call) (reply, error) {
	return reply{}, c.Operator.DeleteTenant(c.ctx, c.namedTenant())
}

func createKey(c *call) (reply, error) {
	request, err := decode[client.KeyRequest](c, optionalBody)
	if err != nil {
		return reply{}, err
	}
	grant := apikey.Grant{Tenant: c.namedTenant(), Name: strings.TrimSpace(request.Name), ReadOnly: request.ReadOnly, Public: request.Public}
	made, secret, err := c.Operator.CreateKey(c.ctx, grant, request.NewTenant)
	body := ShowKey(&made)
	body.Secret = secret
	c.header.Set("Cache-Control", "no-store")
	return reply{body: body}, err
}

func listKeys(c *call) (reply, error) {
	keys, err := c.Operator.ListKeys(c.ctx, c.namedTenant())
	return newPage(app.Page[apikey.Key]{Items: keys}, ShowKey), err
}

func revokeKey(c *call) (reply, error) {
	keepWebhooks := c.query.yesOrNo("keep_webhooks")
	if c.query.err != nil {
		return reply{}, c.query.err
	}
	err := c.Operator.RevokeKey(c.ctx, c.namedTenant(), c.request.PathValue("id"), keepWebhooks)
	if errors.Is(err, ports.ErrFull) {
		return reply{}, refuse(unavailable, "the store is full, so the key is not revoked and can still read: make room, "+
			"which on etcd takes etcdctl compact, defrag and alarm disarm, and then revoke it again")
	}
	return reply{}, err
}
