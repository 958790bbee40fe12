package operator

import (
	"context"
	"errors"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/serving/apikey"
	"github.com/orderd/orderd/internal/storage/agenda"
)

// readsAtOnce keeps a list of tenants from taking the store's connections from orders.
const readsAtOnce = 8

// A Summary is what an operator sees of a tenant.
type Summary struct {
	Tenant       domain.Tenant
	Events       uint64    // all that it has had, with those that retention has removed
	LastActivity time.Time // of its newest event; zero if none is kept
	Closed       agenda.Closure
}

// Tenants lists those that have data or a key, in byte order. The cursor is the last name of the page before.
func (o *Operator) Tenants(ctx context.Context, request app.PageRequest) (page app.Page[Summary], err error) {
	if request.Cursor != "" && domain.Tenant(request.Cursor).Check() != nil {
		return page, domain.Invalid("cursor is not one that this list gave out: send a next_cursor unchanged, or leave it out")
	}
	ctx, cancel := context.WithTimeout(ctx, o.Timeout)
	defer cancel()
	names, err := o.names(ctx)
	if err != nil {
		return page, classify(err)
	}
	names = slices.DeleteFunc(names, func(name domain.Tenant) bool { return string(name) <= request.Cursor })
	if len(names) > request.Limit {
		names = names[:request.Limit]
		page.NextCursor = string(names[len(names)-1])
	}
	page.Items = make([]Summary, len(names))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(readsAtOnce)
	for i, name := range names {
		group.Go(func() (err error) {
			page.Items[i], err = o.summarize(ctx, name)
			return err
		})
	}
	err = group.Wait()
	return page, classify(err)
}

// Tenant sums up one that has data or a key.
func (o *Operator) Tenant(ctx context.Context, tenant domain.Tenant) (summary Summary, err error) {
	err = o.runRequest(ctx, tenant, func(ctx context.Context) (err error) {
		if summary, err = o.summarize(ctx, tenant); err != nil || summary.Events > 0 {
			return err
		}
		return o.checkExists(ctx, tenant)
	})
	return summary, err
}

func (o *Operator) checkExists(ctx context.Context, tenant domain.Tenant) error {
	if exists, err := o.exists(ctx, tenant); err != nil || exists {
		return err
	}
	return &domain.Refusal{Code: domain.NotFound, Detail: "there is no such tenant: check its spelling and case"}
}

func (o *Operator) names(ctx context.Context) ([]domain.Tenant, error) {
	names, err := o.Store.Tenants(ctx)
	names = append(names, o.Keys.Tenants()...)
	slices.Sort(names)
	return slices.Compact(names), err
}

// exists asks the store for the keys too, because the ring may lag.
func (o *Operator) exists(ctx context.Context, tenant domain.Tenant) (bool, error) {
	withData, tenantsErr := o.Store.Tenants(ctx)
	stored, keysErr := apikey.StoredOf(ctx, o.Store, tenant)
	hasKeys := len(stored)+len(o.Keys.InFile(tenant)) > 0
	return hasKeys || slices.Contains(withData, tenant), errors.Join(tenantsErr, keysErr)
}

func (o *Operator) summarize(ctx context.Context, tenant domain.Tenant) (Summary, error) {
	found, err := o.Store.Load(ctx, tenant, agenda.StateKeys())
	summary := Summary{Tenant: tenant, Events: found.Feed.Last, Closed: agenda.ClosureIn(found)}
	if err != nil || summary.Events == 0 {
		return summary, unlessDamaged(err)
	}
	newest, err := o.Store.Events(ctx, tenant, summary.Events-1, 1)
	if len(newest) > 0 {
		summary.LastActivity = newest[0].At
	}
	return summary, unlessDamaged(err)
}

// unlessDamaged keeps one tenant's damaged record from hiding the others.
func unlessDamaged(err error) error {
	if errors.Is(err, domain.ErrDamaged) {
		return nil
	}
	return err
}
