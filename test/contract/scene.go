package contract

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/commit"
	"github.com/orderd/orderd/ports"
)

const (
	// instances is the number of handles on a store. One handle never races itself.
	instances = 3

	// timeout ends a check that hangs. Only the largest orders come near it, even on a busy machine.
	timeout = 2 * time.Minute

	// slack is how late a busy machine may be with something that should happen at once.
	slack = 30 * time.Second

	// shortDeadline is given to a call that cannot finish, and overrun is how long past it the call may end.
	shortDeadline = 100 * time.Millisecond
	overrun       = 900 * time.Millisecond

	// headStart is how long a writer that has read waits for a rival to get ahead of it.
	headStart = 400 * time.Millisecond
)

// A site is one store and its handles.
type site struct {
	backend Backend
	open    func() (ports.Store, error)
	stores  [instances]handle
	tenants atomic.Int64
}

func newSite(t *testing.T, backend Backend) *site {
	t.Helper()
	s := &site{backend: backend, open: backend(t)}
	for i := range s.stores {
		s.stores[i] = s.handle(t)
	}
	return s
}

// handle opens a handle that lasts as long as the test.
func (s *site) handle(t testing.TB) handle {
	t.Helper()
	store, err := s.open()
	must(t, "open a handle", err)
	t.Cleanup(func() { must(t, "close a handle", store.Close()) })
	return handle{store}
}

// A scene is one check's test, deadline and tenant.
type scene struct {
	*testing.T
	*site
	ctx    context.Context
	tenant domain.Tenant
}

func (s *site) scene(t *testing.T) *scene {
	return &scene{T: t, site: s, ctx: testContext(t), tenant: s.newTenant()}
}

func (s *site) newTenant() domain.Tenant {
	return domain.Tenant(fmt.Sprintf("shop%03d", s.tenants.Add(1)))
}

func testContext(t testing.TB) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), timeout)
	t.Cleanup(cancel)
	return ctx
}

// as returns the same scene for another tenant.
func (s *scene) as(tenant domain.Tenant) *scene {
	other := *s
	other.tenant = tenant
	return &other
}

// commit stores a change through the first handle.
func (s *scene) commit(change domain.Change) {
	s.Helper()
	must(s, "Update", s.stores[0].Update(s.ctx, s.tenant, deciding(change)))
}

// deciding returns the decision to make the change, whatever is stored.
func deciding(change domain.Change) commit.Decide {
	return func(ctx context.Context, load commit.Load) (domain.Change, error) {
		_, err := load(ctx, domain.Keys{})
		return change, err
	}
}

// adding returns the decision to add units to each of the items, which need not exist yet.
func adding(units int64, skus ...string) commit.Decide {
	return func(ctx context.Context, load commit.Load) (domain.Change, error) {
		found, err := load(ctx, domain.Keys{SKUs: skus})
		change := domain.Change{Feed: found.Feed}
		for _, sku := range skus {
			change.Items = append(change.Items, domain.Item{SKU: sku, OnHand: onHand(found.Items, sku) + units})
		}
		return change, err
	}
}

func onHand(items []domain.Item, sku string) int64 {
	for _, item := range items {
		if item.SKU == sku {
			return item.OnHand
		}
	}
	return 0
}

// A rival is a writer that tries to commit in the middle of another's update.
// On a store that takes locks it cannot, and finishes afterwards.
type rival struct {
	work  func() error
	start sync.Once
	done  chan struct{}
	err   error
}

func newRival(work func() error) *rival { return &rival{work: work, done: make(chan struct{})} }

// cutIn starts the rival, and waits until it is done or seems to be blocked. Later calls do nothing.
func (r *rival) cutIn() {
	r.start.Do(func() {
		go func() {
			defer close(r.done)
			r.err = r.work()
		}()
		select {
		case <-r.done:
		case <-time.After(headStart):
		}
	})
}

func (r *rival) wait() error {
	r.cutIn()
	<-r.done
	return r.err
}

// after returns decide, with the rival cutting in after its last load.
func (r *rival) after(decide commit.Decide) commit.Decide {
	return func(ctx context.Context, load commit.Load) (domain.Change, error) {
		defer r.cutIn()
		return decide(ctx, load)
	}
}

// atOnce starts n calls together, and returns their results in order. A call must not end the test.
func atOnce[T any](n int, call func(i int) T) []T {
	results, start := make([]T, n), make(chan struct{})
	var calls sync.WaitGroup
	for i := range n {
		calls.Go(func() {
			<-start
			results[i] = call(i)
		})
	}
	close(start)
	calls.Wait()
	return results
}
