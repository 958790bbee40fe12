// Package operator is the use cases of whoever runs orderd for many shops: listing tenants, managing their keys, and deleting them.
package operator

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/serving/apikey"
	"github.com/orderd/orderd/internal/storage/chore"
	"github.com/orderd/orderd/internal/storage/commit"
)

// Config is what an [Operator] works on.
type Config struct {
	Store   *commit.Store
	Keys    *apikey.Ring  // attached to the store; nil if the service has no keys
	Timeout time.Duration // of one request

	// Forget, if set, removes the copy that a follower keeps of a tenant that is being deleted.
	Forget func(context.Context, domain.Tenant) error
}

// An Operator is safe for concurrent use. Its errors are like those of package app.
type Operator struct {
	Config
	agenda *chore.Agenda
}

// New returns an operator. Call [Operator.Run] too, or no deletion ends.
func New(config Config) *Operator {
	// This machine's clock will do, because a deletion is always due at once.
	return &Operator{Config: config, agenda: chore.NewAgenda(config.Store, time.Now, config.Timeout)}
}

// runRequest checks the tenant, and runs the request with a deadline.
func (o *Operator) runRequest(ctx context.Context, tenant domain.Tenant, request func(context.Context) error) error {
	if err := tenant.Check(); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, o.Timeout)
	defer cancel()
	return classify(request(ctx))
}

func classify(err error) error {
	if _, refused := errors.AsType[*domain.Refusal](err); refused || err == nil {
		return err
	}
	return fmt.Errorf("%w: %w", app.ErrUnavailable, err)
}

// CreateKey makes and stores a key, and returns its secret. A tenant needs no other creating.
// With newTenant, it refuses a name that is taken.
func (o *Operator) CreateKey(ctx context.Context, grant apikey.Grant, newTenant bool) (key apikey.Key, secret string, err error) {
	isOpen := func(ctx context.Context) error {
		closed, err := o.agenda.Closure(ctx, grant.Tenant)
		if err := cmp.Or(err, closed.Refusal()); err != nil || !newTenant {
			return err
		}
		taken, err := o.exists(ctx, grant.Tenant)
		if taken {
			return domain.Invalid("tenant is taken by another shop: choose another name")
		}
		return err
	}
	err = o.runRequest(ctx, grant.Tenant, func(ctx context.Context) (err error) {
		if key, secret, err = o.Keys.Create(ctx, grant, isOpen); err != nil {
			return err
		}
		// A tenant that has nothing has no version, so a deletion would not defeat a first commit that is under way.
		_ = o.agenda.Summon(ctx, grant.Tenant) // The key stands, and its secret must not be lost.
		return nil
	})
	return key, secret, err
}

// ListKeys returns the tenant's keys, with those in the keys file, oldest first.
func (o *Operator) ListKeys(ctx context.Context, tenant domain.Tenant) (keys []apikey.Key, err error) {
	err = o.runRequest(ctx, tenant, func(ctx context.Context) (err error) {
		keys, err = apikey.StoredOf(ctx, o.Store, tenant)
		return err
	})
	keys = append(keys, o.Keys.InFile(tenant)...)
	apikey.Sort(keys)
	return keys, err
}
