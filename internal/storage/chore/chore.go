// Package chore does the work that no request asks for. A chore is a due time and a function, and
// the [agenda] says which tenants are due. Work that can be late goes round all tenants instead.
package chore

import (
	"context"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/agenda"
	"github.com/orderd/orderd/internal/storage/commit"
	"github.com/orderd/orderd/ports"
)

// A Chore is the work that one topic stands for. Every instance may serve it at once.
type Chore struct {
	Topic agenda.Topic
	Name  string // for the log

	// Next reads when the tenant is due, and writes nothing to it. It must be cheap. It also runs inside
	// a commit to the tenant, which thus applies only if the shop's records are still as it found them.
	Next func(context.Context, domain.Tenant) (agenda.Need, error)

	// Work is called while the tenant is due, in a goroutine of the tenant's own. It may take long, and bounds its own load.
	Work func(context.Context, domain.Tenant) error

	// Interval is how often the agenda is read, and how often a tenant is looked at while its entry is due.
	Interval time.Duration

	// Delay is how long after its time a need is due.
	Delay time.Duration

	// Linger is how long a tenant's entry stays due after its last work, so that a busy tenant does not write it again and again.
	Linger time.Duration

	// Listed, if set, learns of each attempt to find out which tenants are due.
	Listed func(succeeded bool)
}

// An Agenda is a handle on a store's list of what is due.
type Agenda struct {
	store   *commit.Store
	now     func() time.Time
	timeout time.Duration // of one exchange with the store
}

// NewAgenda returns a handle that goes by the given clock.
func NewAgenda(store ports.Store, now func() time.Time, timeout time.Duration) *Agenda {
	return &Agenda{store: commit.On(store), now: now, timeout: timeout}
}

// Store returns the store whose commits start this agenda's chores at once.
func (a *Agenda) Store() *commit.Store { return a.store }

// Now returns the time by which entries fall due.
func (a *Agenda) Now() time.Time { return a.now() }

func (a *Agenda) load(ctx context.Context, tenant domain.Tenant, keys domain.Keys) (domain.Records, error) {
	ctx, cancel := context.WithTimeout(ctx, a.timeout)
	defer cancel()
	return a.store.Load(ctx, tenant, keys)
}
