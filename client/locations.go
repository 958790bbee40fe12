package client

import (
	"context"
	"iter"
	"net/http"
)

// A Location is a place that holds stock.
type Location struct {
	ID       string `json:"id" example:"north"`
	Priority int64  `json:"priority" example:"0" doc:"Orders go to lower ones first."`
	Sells    bool   `json:"sells" example:"true" doc:"Whether orders that name no locations may draw on it."`
}

// A LocationRequest creates or changes a location. What is nil stays as it is: at first 0 and true.
type LocationRequest struct {
	ID       string `json:"-"`
	Priority *int64 `json:"priority,omitzero" limit:"priority" example:"0" doc:"0 for a new location."`
	Sells    *bool  `json:"sells,omitzero" example:"true" doc:"True for a new location."`
}

// SetLocation writes one location.
func (c *Client) SetLocation(ctx context.Context, location LocationRequest) (Location, error) {
	return call[Location](ctx, c, keyed(http.MethodPut, locationPath(location.ID), "", location))
}

// RemoveLocation removes a location at which no item has a level.
func (c *Client) RemoveLocation(ctx context.Context, id string) error {
	return c.send(ctx, keyed(http.MethodDelete, locationPath(id), "", nil), nil)
}

// Locations lists locations by priority, and then in byte order.
func (c *Client) Locations(ctx context.Context) iter.Seq2[Location, error] {
	return list[Location](ctx, c, "/v1/locations", nil)
}

func locationPath(id string) string { return "/v1/locations" + segment(id) }
