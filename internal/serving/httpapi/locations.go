package httpapi

import (
	"encoding/base64"
	"net/http"
	"slices"

	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/client"
	"github.com/orderd/orderd/domain"
)

func newLocation(l *domain.Location) client.Location {
	return client.Location{ID: l.ID, Priority: l.Priority, Sells: l.Sells}
}

func locationRoutes() []*route {
	return []*route{{
		method: http.MethodPut, path: "/v1/locations/{id}", id: "set-location", tag: "Locations",
		summary: "Create or change a location", description: "A field that is left out stays as it is.",
		takesKey: true, request: client.LocationRequest{}, optional: true, response: client.Location{},
		codes: []domain.Code{domain.UnknownLocation}, handle: setLocation,
	}, {
		method: http.MethodDelete, path: "/v1/locations/{id}", id: "remove-location", tag: "Locations",
		summary: "Remove a location at which no item has a level", takesKey: true, status: http.StatusNoContent,
		codes: []domain.Code{domain.UnknownLocation, domain.LocationInUse}, handle: removeLocation,
	}, {
		method: http.MethodGet, path: "/v1/locations", id: "list-locations", tag: "Locations",
		summary: "List locations by priority, then in byte order", description: "Without a limit, one page holds them all.",
		query: []string{"cursor", "limit"}, response: page[client.Location]{}, handle: listLocations,
	}}
}

func setLocation(c *call) (reply, error) {
	body, err := decode[client.LocationRequest](c, optionalBody)
	if err != nil {
		return reply{}, err
	}
	request := domain.LocationRequest{Key: c.key, ID: c.request.PathValue("id"), Priority: body.Priority, Sells: body.Sells}
	result, err := c.service.SetLocation(c.ctx, c.tenant, request)
	return reply{body: new(newLocation(&result.Location)), replayed: result.Replayed}, err
}

func removeLocation(c *call) (reply, error) {
	request := domain.LocationRemovalRequest{Key: c.key, ID: c.request.PathValue("id")}
	result, err := c.service.RemoveLocation(c.ctx, c.tenant, request)
	return reply{replayed: result.Replayed}, err
}

// listLocations has pages only for clients that read every list alike. A cursor names the next page's first location.
func listLocations(c *call) (reply, error) {
	limit := c.query.number("limit", 1, app.MaxPageSize)
	if c.query.err != nil {
		return reply{}, c.query.err
	}
	all, err := c.service.Locations(c.ctx, c.tenant)
	if err != nil {
		return reply{}, err
	}
	if cursor := c.query.Get("cursor"); cursor != "" {
		start := slices.IndexFunc(all, func(l domain.Location) bool { return locationCursor(l) == cursor })
		if start < 0 {
			return reply{}, domain.Invalid("cursor is not of this list, or its location was removed: start again without one")
		}
		all = all[start:]
	}
	found := app.Page[domain.Location]{Items: all}
	if limit > 0 && limit < len(all) {
		found.Items = all[:limit]
		found.NextCursor = locationCursor(all[limit])
	}
	return newPage(found, newLocation), nil
}

func locationCursor(l domain.Location) string {
	return base64.RawURLEncoding.EncodeToString([]byte(l.ID))
}
