package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"os"
)

type event struct {
	Type     string `json:"type"`
	Checkout string `json:"external_ref"`
}

// catchUp handles the events since its last run. A worker would add wait=30 to
// the query, allow the request that much longer, and never stop.
func catchUp(ctx context.Context, api orderd, cursorFile string) error {
	saved, err := os.ReadFile(cursorFile)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for cursor := string(saved); ; {
		path := "/v1/events"
		if cursor != "" {
			path += "?cursor=" + url.QueryEscape(cursor)
		}
		var page struct {
			Items      []event `json:"items"`
			NextCursor string  `json:"next_cursor"`
		}
		if err := api.call(ctx, http.MethodGet, path, "", nil, &page); err != nil || len(page.Items) == 0 {
			return err
		}
		for _, e := range page.Items {
			handle(e)
		}
		// The cursor is saved after the work, so a crash repeats events and loses none.
		cursor = page.NextCursor
		if err := save(cursorFile, cursor); err != nil {
			return err
		}
	}
}

// handle ignores the types that it does not know, because new ones may appear.
func handle(e event) {
	switch e.Type {
	case "order.paid":
		fmt.Println(e.Checkout + ": pack it")
	case "order.expired", "order.cancelled":
		fmt.Println(e.Checkout + ": close it")
	}
}

// save replaces the file in one step, so that a crash cannot leave half a cursor.
func save(path, cursor string) error {
	if err := os.WriteFile(path+".new", []byte(cursor), 0o600); err != nil {
		return err
	}
	return os.Rename(path+".new", path)
}
