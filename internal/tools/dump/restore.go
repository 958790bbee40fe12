package dump

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/serving/apikey"
	"github.com/orderd/orderd/internal/serving/webhook"
	"github.com/orderd/orderd/internal/storage/agenda"
	"github.com/orderd/orderd/internal/storage/chore"
	"github.com/orderd/orderd/internal/storage/commit"
	"github.com/orderd/orderd/internal/tools/progress"
	"github.com/orderd/orderd/ports"
)

// RestoreOptions change what a restore does. The zero value restores all, with its webhooks disabled.
type RestoreOptions struct {
	// Tenant, if set, is the only one that is restored, into a store that may be serving others.
	Tenant domain.Tenant

	// ResumeWebhooks lets the webhooks go on from their cursors.
	ResumeWebhooks bool
}

// Restore copies the dump into a store that is empty or half restored, and shows its progress on
// display; size is the dump's length, or [progress.Unknown]. The store bears the mark of an
// unfinished restore until the trailer has proved the dump whole, and the indexes are filled.
func (r *Reader) Restore(ctx context.Context, into ports.Store, display io.Writer, size int64) (Counts, error) {
	store := commit.On(into)
	if r.Tenant != "" {
		return r.restoreTenant(ctx, store, display, size)
	}
	if err := prepare(ctx, store); err != nil {
		return Counts{}, err
	}
	counts, err := r.restoreAll(ctx, store, display, size)
	if err != nil {
		return Counts{}, fmt.Errorf("%w (the store will not serve until a restore finishes)", err)
	}
	return counts, nil
}

// restoreAll fills a store that is empty and marked, and then takes the mark off.
func (r *Reader) restoreAll(ctx context.Context, store *commit.Store, display io.Writer, size int64) (Counts, error) {
	b := &batch{store: store}
	counts, err := r.copyRecords(ctx, b, display, size)
	if err != nil {
		return Counts{}, err
	}
	if err := fillIndexes(ctx, store, display); err != nil {
		return Counts{}, err
	}
	if err := b.access.restoreWebhooks(ctx, store, r.ResumeWebhooks); err != nil {
		return Counts{}, err
	}
	if err := b.access.restoreKeys(ctx, store, &counts); err != nil {
		return Counts{}, err
	}
	if err := chore.Reseed(ctx, store, agenda.Topics...); err != nil {
		return Counts{}, err
	}
	return counts, store.SetRestoring(ctx, false)
}

// copyRecords returns the counts of what it has restored.
func (r *Reader) copyRecords(ctx context.Context, b *batch, display io.Writer, size int64) (Counts, error) {
	meter := progress.Start(display, "restore", size, "bytes")
	defer meter.Stop()
	var restored Counts
	_, err := r.each(func(l *line) error {
		meter.Add(len(r.text) + 1)
		if r.Tenant != "" && r.grammar.tenant != r.Tenant {
			return nil
		}
		restored.count(l)
		return r.withLineNumber(b.add(ctx, l, len(r.text)))
	})
	if err != nil {
		return Counts{}, err
	}
	return restored, r.withLineNumber(b.flush(ctx))
}

func (r *Reader) withLineNumber(err error) error {
	if err != nil {
		return fmt.Errorf("restore the records up to line %d: %w", r.number, err)
	}
	return nil
}

// prepare leaves the store empty and marked.
func prepare(ctx context.Context, store ports.Store) error {
	restoring, err := store.Restoring(ctx)
	if err != nil {
		return fmt.Errorf("ask whether the store is being restored: %w", err)
	}
	if restoring {
		if err := store.Erase(ctx); err != nil {
			return fmt.Errorf("erase what an earlier restore left: %w", err)
		}
		return nil
	}
	if err := checkEmpty(ctx, store); err != nil {
		return err
	}
	if err := store.SetRestoring(ctx, true); err != nil {
		return fmt.Errorf("mark the store as being restored: %w", err)
	}
	return nil
}

var errHasData = errors.New("the store already has data: restore into a new --data-dir or --namespace")

// checkEmpty looks into each tenant, because a store may list one whose first write failed.
func checkEmpty(ctx context.Context, store ports.Reader) error {
	tenants, err := store.Tenants(ctx)
	if err != nil {
		return fmt.Errorf("list the tenants: %w", err)
	}
	for _, tenant := range tenants {
		used, err := hasData(ctx, store, tenant)
		if err != nil {
			return err
		}
		if used {
			return errHasData
		}
	}
	return apikey.EachStored(ctx, store, func(apikey.Key, error) error { return errHasData })
}

func hasData(ctx context.Context, store ports.Reader, tenant domain.Tenant) (bool, error) {
	found, feedErr := store.Load(ctx, tenant, firstDocuments())
	items, itemsErr := store.Items(ctx, tenant, "", 1)
	hasWebhooks, webhooksErr := webhook.Any(ctx, store, tenant)
	if err := errors.Join(feedErr, itemsErr, webhooksErr); err != nil {
		return false, fmt.Errorf("look into tenant %s: %w", tenant, err)
	}
	hasEvents := found.Feed != domain.Feed{}
	return hasEvents || len(items) > 0 || hasWebhooks || slices.ContainsFunc(found.Listings, hasDocuments), nil
}

// firstDocuments finds what a tenant can have without any event, such as locations.
func firstDocuments() (keys domain.Keys) {
	for _, kind := range domain.DocumentKinds() {
		keys.Ranges = append(keys.Ranges, domain.Range{Kind: kind, Limit: 1})
	}
	return keys
}

func hasDocuments(l domain.Listing) bool { return len(l.Documents) > 0 }
