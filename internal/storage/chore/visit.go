package chore

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/process/background"
	"github.com/orderd/orderd/internal/storage/agenda"
)

const (
	// nearFuture is how soon a need must come for its tenant to be watched until then, which costs less than moving its entry.
	nearFuture = 2 * time.Second

	// firstCommitTime is how long the entry of a tenant that does not exist is kept for a first commit that may be under way.
	// No commit defeats that one, because it would bring a deleted tenant back. The patrol finds one that came later still.
	firstCommitTime = time.Minute
)

// A visit is the attention that one tenant gets, from when its entry is due until it has been moved.
type visit struct {
	entries map[agenda.Entry]bool // those that were seen; guarded by the runner's mutex
	woken   chan struct{}

	lastWork    time.Time
	absentUntil time.Time
	wantsEvents bool // whether the tenant's claim is known to ask for them
}

// beginVisit makes sure that the tenant is being visited, and returns nil once the runner is stopping.
func (r *runner) beginVisit(tenant domain.Tenant, seen []agenda.Entry) *visit {
	r.visitsMu.Lock()
	defer r.visitsMu.Unlock()
	if r.life.Err() != nil {
		return nil
	}
	v := r.visits[tenant]
	if v == nil {
		v = &visit{entries: make(map[agenda.Entry]bool), woken: make(chan struct{}, 1)}
		r.visits[tenant] = v
		r.running.Go(func() { r.visit(r.life, tenant, v) })
	}
	for _, e := range seen {
		v.entries[e] = true
	}
	return v
}

func (r *runner) wake(tenant domain.Tenant, seen []agenda.Entry) {
	if v := r.beginVisit(tenant, seen); v != nil {
		select {
		case v.woken <- struct{}{}:
		default:
		}
	}
}

func (r *runner) awaitVisits() {
	r.visitsMu.Lock() // Whoever saw the runner alive has now added its visit.
	defer r.running.Wait()
	defer r.visitsMu.Unlock()
}

func (r *runner) visit(ctx context.Context, tenant domain.Tenant, v *visit) {
	for {
		next := time.NewTimer(r.Interval)
		over := false
		err := background.CatchPanic(func() (err error) {
			over, err = r.workOrMove(ctx, tenant, v)
			return err
		})
		if ctx.Err() != nil {
			return
		}
		r.failures.Note(ctx, tenant, err)
		if over && r.endVisit(tenant, v) {
			return
		}
		woken := v.woken
		if err != nil {
			woken = nil // A busy tenant's commits must not set the pace of retries.
		}
		select {
		case <-ctx.Done():
			return
		case <-next.C:
		case <-woken:
		}
	}
}

// workOrMove does what is due, or else moves the tenant's entry, and then reports that the visit is over.
func (r *runner) workOrMove(ctx context.Context, tenant domain.Tenant, v *visit) (over bool, err error) {
	need, err := r.workIfDue(ctx, tenant)
	if r.dueWithin(need, 0) {
		v.lastWork = time.Now()
	}
	v.wantsEvents = v.wantsEvents && need.OnEvent
	if err == nil && need.OnEvent && !v.wantsEvents {
		err = r.askForEvents(ctx, tenant)
		v.wantsEvents = err == nil
	}
	if err != nil || r.keepsWatching(v, need) {
		return false, err
	}
	seen := r.seenBy(v)
	err = r.commits.Do(ctx, func() error { return r.moveEntry(ctx, tenant, seen) })
	if errors.Is(err, errAbsent) {
		if v.absentUntil.IsZero() && len(seen) > 0 {
			v.absentUntil = time.Now().Add(firstCommitTime)
			return false, nil
		}
		err = r.remove(ctx, seen)
	}
	return err == nil, err
}

// keepsWatching reports whether it is too soon to move the tenant's entry.
func (r *runner) keepsWatching(v *visit, need agenda.Need) bool {
	return r.dueWithin(need, nearFuture) || time.Since(v.lastWork) < r.Linger || time.Now().Before(v.absentUntil)
}

// askForEvents does not wait for the move that ends the visit, which a busy tenant may never come to.
func (r *runner) askForEvents(ctx context.Context, tenant domain.Tenant) error {
	found, err := r.load(ctx, tenant, agenda.StateKeys())
	state := agenda.StateIn(found)
	if err != nil || state.Absent || state.Claim(r.Topic).OnEvent {
		return err
	}
	return r.commits.Do(ctx, func() error { return r.moveEntry(ctx, tenant, nil) })
}

// workIfDue returns the need that it found.
func (r *runner) workIfDue(ctx context.Context, tenant domain.Tenant) (agenda.Need, error) {
	need, err := r.readNeed(ctx, tenant)
	if err != nil || !r.dueWithin(need, 0) {
		return need, err
	}
	return need, r.Work(ctx, tenant)
}

func (r *runner) readNeed(ctx context.Context, tenant domain.Tenant) (need agenda.Need, err error) {
	err = r.needReads.Do(ctx, func() (err error) {
		ctx, cancel := context.WithTimeout(ctx, r.timeout)
		defer cancel()
		need, err = r.Next(ctx, tenant)
		return err
	})
	return need, err
}

func (r *runner) dueWithin(need agenda.Need, margin time.Duration) bool {
	return !need.At.IsZero() && !need.At.Add(r.Delay).After(r.now().Add(margin))
}

func (r *runner) seenBy(v *visit) []agenda.Entry {
	r.visitsMu.Lock()
	defer r.visitsMu.Unlock()
	return slices.Collect(maps.Keys(v.entries))
}

// endVisit reports false if a commit has woken the visit meanwhile.
func (r *runner) endVisit(tenant domain.Tenant, v *visit) bool {
	r.visitsMu.Lock()
	defer r.visitsMu.Unlock()
	clear(v.entries)
	v.absentUntil = time.Time{}
	if len(v.woken) > 0 {
		return false
	}
	delete(r.visits, tenant)
	return true
}

// moveEntry enters the tenant for its next need, and then removes the entries that were seen before.
func (r *runner) moveEntry(ctx context.Context, tenant domain.Tenant, seen []agenda.Entry) error {
	var replaced []agenda.Entry
	err := r.updateState(ctx, tenant, func(ctx context.Context, state *agenda.State) ([]agenda.Entry, error) {
		need, err := r.Next(ctx, tenant)
		if err != nil {
			return nil, err
		}
		if state.Absent && need == (agenda.Need{}) {
			return nil, errAbsent
		}
		replaced = state.Claim(r.Topic).Entries(tenant)
		return state.Set(r.Topic, need).Entries(tenant), nil
	})
	if err != nil {
		return err
	}
	return r.remove(ctx, slices.Concat(seen, replaced))
}
