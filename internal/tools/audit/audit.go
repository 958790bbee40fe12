// Package audit checks that a store's records agree with each other: orders with
// stock, events with both, and indexes with what they list. It reads a snapshot,
// writes nothing, and takes time in proportion to the store and bounded memory.
package audit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/agenda"
	"github.com/orderd/orderd/internal/storage/archive"
	"github.com/orderd/orderd/internal/storage/index"
	"github.com/orderd/orderd/ports"
)

// DefaultGrace leaves a service time to work off a backlog of lapsed holds.
const DefaultGrace = time.Minute

// DefaultMaxListed is enough breaches to repair by hand.
const DefaultMaxListed = 100

// Options tune an audit. The zero value is a good start.
type Options struct {
	// Grace is how long a hold may outlast its deadline. 0 means [DefaultGrace].
	Grace time.Duration

	// MaxListed bounds the breaches of each check, so that a flood of one kind hides no other. 0 means [DefaultMaxListed].
	MaxListed int

	// Progress, if set, is shown how far the audit has come.
	Progress io.Writer
}

// Run audits every tenant. An error means that there is no verdict, and then the
// report is empty. It wraps [ports.ErrChanged] if the store would not hold still.
func Run(ctx context.Context, store ports.Store, options Options) (Report, error) {
	a := audit{grace: cmp.Or(options.Grace, DefaultGrace), progress: cmp.Or(options.Progress, io.Discard)}
	a.report.maxListed = cmp.Or(options.MaxListed, DefaultMaxListed)
	err := archive.Read(ctx, store, "", func(s ports.Snapshot, now time.Time) error {
		a.store = s
		a.now = now
		return a.run(ctx)
	})
	if err != nil {
		return Report{}, err
	}
	return a.report, nil
}

type audit struct {
	store    ports.Snapshot
	grace    time.Duration
	progress io.Writer
	report   Report

	now      time.Time
	activity activity
}

func (a *audit) run(ctx context.Context) error {
	tenants, err := a.store.Tenants(ctx)
	if err != nil {
		return fmt.Errorf("list the tenants: %w", err)
	}
	a.report.Tenants = len(tenants)
	a.activity, err = a.findActivity(ctx, tenants)
	if err != nil {
		return err
	}
	for _, tenant := range tenants {
		err := a.checkTenant(ctx, tenant)
		switch {
		case errors.Is(err, ports.ErrDamaged):
			a.report.add(Breach{tenant, Records, fmt.Sprintf("the rest of this tenant could not be checked: %v", err)})
		case err != nil:
			return fmt.Errorf("read tenant %s: %w", tenant, err)
		}
	}
	return nil
}

// checkTenant reads the tenant once, and a second time only to name the accounts that do not balance.
func (a *audit) checkTenant(ctx context.Context, tenant domain.Tenant) error {
	keys := domain.Keys{Documents: []domain.DocumentKey{index.StateKey, agenda.StateKey, domain.ListingKey}}
	found, err := a.store.Load(ctx, tenant, keys)
	if err != nil {
		return err
	}
	if agenda.ClosureIn(found) != "" {
		return nil // A tenant that is being deleted or restored is not whole.
	}
	state, err := index.StateIn(found)
	if err != nil {
		return err
	}
	unlisted, err := domain.Unlisted(found)
	if err != nil {
		return err
	}
	balances := newBalances()
	newPass := func(report *Report) *pass {
		return &pass{
			audit: a, tenant: tenant, feed: found.Feed, unindexed: state.Unindexed, unlisted: unlisted, census: state.Census,
			report: report, balances: balances,
		}
	}
	first := newPass(&a.report)
	if err := first.postAll(ctx); err != nil {
		return err
	}
	if balances.narrowToSuspects(a.report.maxListed) {
		if err := newPass(new(Report)).postAll(ctx); err != nil {
			return err
		}
		for _, imbalance := range balances.imbalances() {
			check, text := imbalance.describe()
			first.breach(check, "%s", text)
		}
	}
	return runStages(ctx, first.findLostItems, first.checkReceipts, first.checkCensus, first.checkAdapterIndexes, first.checkWebhooks)
}
