// Package archive is what the readers of a whole store share: a snapshot that
// refuses a half-restored store, and walks over the lists that a store pages.
package archive

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/ports"
)

// PageSize is how many records are read or asked for at a time.
const PageSize = 500

// ErrHalfRestored marks a store whose restore is running, or never finished.
var ErrHalfRestored = errors.New("the store is half restored: let orderd restore finish, or run it again with a whole dump")

// CheckWhole returns [ErrHalfRestored] if the store bears the mark of an unfinished restore.
func CheckWhole(ctx context.Context, store ports.Store) error {
	restoring, err := store.Restoring(ctx)
	if err != nil {
		return fmt.Errorf("ask whether the store is being restored: %w", err)
	}
	if restoring {
		return ErrHalfRestored
	}
	return nil
}

// Read runs read against a snapshot of a whole store, or of only one tenant. The time is the store's,
// from just before the snapshot, so whatever had lapsed by then has lapsed in it.
func Read(ctx context.Context, store ports.Store, only domain.Tenant, read func(s ports.Snapshot, now time.Time) error) error {
	if err := CheckWhole(ctx, store); err != nil {
		return err
	}
	now, err := store.Now(ctx)
	if err != nil {
		return fmt.Errorf("ask the store for the time: %w", err)
	}
	now = now.UTC().Truncate(time.Millisecond)
	return store.Snapshot(ctx, only, func(s ports.Snapshot) error { return read(s, now) })
}

// EachItem visits the tenant's items in byte order of SKU.
func EachItem(ctx context.Context, r ports.Reader, tenant domain.Tenant, visit func(domain.Item) error) error {
	pageAfter := func(last domain.Item) ([]domain.Item, error) { return r.Items(ctx, tenant, last.SKU, PageSize) }
	return eachOf(pageAfter, visit)
}

// EachEvent visits all of the tenant's stored events in order, whatever its feed says.
func EachEvent(ctx context.Context, r ports.Reader, tenant domain.Tenant, visit func(domain.Event) error) error {
	pageAfter := func(last domain.Event) ([]domain.Event, error) { return r.Events(ctx, tenant, last.Seq, PageSize) }
	return eachOf(pageAfter, visit)
}

// EachDocument visits the tenant's documents of one kind in byte order of name.
func EachDocument(
	ctx context.Context, r ports.Reader, tenant domain.Tenant, kind domain.Kind, visit func(domain.Document) error,
) error {
	load := func(keys domain.Keys) (domain.Records, error) { return r.Load(ctx, tenant, keys) }
	return EachInRange(load, domain.Range{Kind: kind, Limit: PageSize}, visit)
}

// EachInRange visits all documents of a rising range, whose Limit is the size of a page.
func EachInRange(load func(domain.Keys) (domain.Records, error), page domain.Range, visit func(domain.Document) error) error {
	for {
		found, err := load(domain.Keys{Ranges: []domain.Range{page}})
		if err != nil {
			return err
		}
		documents := found.Listings[0].Documents
		if err := each(documents, visit); err != nil || len(documents) < page.Limit {
			return err
		}
		page.From = documents[len(documents)-1].Name + "\x00"
	}
}

// EachOrder visits the tenant's stored orders themselves, not an index of them, in any order.
func EachOrder(ctx context.Context, r ports.Reader, tenant domain.Tenant, visit func(domain.Order) error) error {
	return r.Walk(ctx, tenant, ports.Orders, func(page domain.Records) error { return each(page.Orders, visit) })
}

// EachTally visits the tenant's tallies, in any order.
func EachTally(ctx context.Context, r ports.Reader, tenant domain.Tenant, visit func(domain.Tally) error) error {
	return r.Walk(ctx, tenant, ports.Tallies, func(page domain.Records) error { return each(page.Tallies, visit) })
}

// EachReceipt visits the tenant's receipts, in any order. Some may have lapsed.
func EachReceipt(ctx context.Context, r ports.Reader, tenant domain.Tenant, visit func(domain.Receipt) error) error {
	return r.Walk(ctx, tenant, ports.Receipts, func(page domain.Records) error { return each(page.Receipts, visit) })
}

func each[T any](page []T, visit func(T) error) error {
	for _, record := range page {
		if err := visit(record); err != nil {
			return err
		}
	}
	return nil
}

func eachOf[T any](pageAfter func(last T) ([]T, error), visit func(T) error) error {
	var last T
	for {
		page, err := pageAfter(last)
		if err != nil {
			return err
		}
		if err := each(page, visit); err != nil || len(page) < PageSize {
			return err
		}
		last = page[len(page)-1]
	}
}
