package contract

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/commit"
	"github.com/orderd/orderd/ports"
)

var deadlineChecks = []check{
	{"AnEndedContextEndsEveryMethod", anEndedContextEndsEveryMethod},
	{"AStalledWriterHoldsNobodyPastTheirDeadline", aStalledWriterHoldsNobodyPastTheirDeadline},
	{"OutcomesAreHonest", outcomesAreHonest},
	{"AServiceKeepsItsTimeout", inShop(aServiceKeepsItsTimeout)},
	{"AnAbandonedRequestIsSafeToResend", inShop(anAbandonedRequestIsSafeToResend)},
	{"AWriteWhoseReplyWasLostIsSafeToResend", inShop(aWriteWhoseReplyWasLostIsSafeToResend)},
}

// queries returns a call of each method that must not wait for a writer.
func (s *scene) queries(ctx context.Context, store handle) map[string]func() error {
	return map[string]func() error{
		"Load":    func() error { return errorOf(store.Load(ctx, s.tenant, domain.Keys{SKUs: []string{"A"}})) },
		"Items":   func() error { return errorOf(store.Items(ctx, s.tenant, "", 1)) },
		"Orders":  func() error { return errorOf(store.Orders(ctx, s.tenant, ports.OrderQuery{}, 1)) },
		"Holds":   func() error { return errorOf(store.Holds(ctx, s.tenant, ports.Hold{}, farFuture, 1)) },
		"Events":  func() error { return errorOf(store.Events(ctx, s.tenant, 0, 1)) },
		"Tenants": func() error { return errorOf(store.Tenants(ctx)) },
		"Lookup":  func() error { return errorOf(store.Lookup(ctx, s.tenant, hashOf(1))) },
		"Now":     func() error { return errorOf(store.Now(ctx)) },
		"Ping":    func() error { return store.Ping(ctx) },
	}
}

func errorOf[T any](_ T, err error) error { return err }

// anEndedContextEndsEveryMethod lets a method answer or fail, but a caller that hangs up is not an outage.
func anEndedContextEndsEveryMethod(s *scene) {
	ended, end := context.WithCancel(s.ctx)
	end()
	store, outcomes := s.stores[0], outcomes{}
	calls := s.queries(ended, store)
	calls["Save"] = func() error { return errorOf(store.Save(ended, s.tenant, plainReceipt(1))) }
	calls["Sweep"] = func() error { return store.Sweep(ended, s.tenant) }
	for name, call := range calls {
		_ = promptly(s, name, call)
	}
	outcomes["A"] = promptly(s, "Update", func() error { return store.Update(ended, s.tenant, adding(1, "A")) })
	outcomes.verify(s)
}

func aStalledWriterHoldsNobodyPastTheirDeadline(s *scene) {
	s.everyHandleCanWrite()
	resume := s.stallWriter()

	outcomes := outcomes{}
	for i, store := range s.stores[:2] {
		for name, query := range s.queries(s.ctx, store) {
			must(s, name, promptly(s, name+", while a writer stalls,", query))
		}
		must(s, "Update", promptly(s, "another tenant's Update", func() error { return store.Update(s.ctx, s.newTenant(), adding(1, "A")) }))

		keepsItsDeadline(s, "Update", func(try int) {
			ctx, cancel := context.WithTimeout(s.ctx, shortDeadline)
			defer cancel()
			sku := fmt.Sprint("hasty-", i, "-", try)
			outcomes[sku] = store.Update(ctx, s.tenant, adding(1, sku))
		})
	}
	outcomes["stalled"] = resume()
	outcomes.verify(s)
}

// stallWriter leaves an update of the item "stalled" on the first handle between
// its load and its commit. Resume lets it go on, and returns its result.
func (s *scene) stallWriter() (resume func() error) {
	s.Helper()
	gate, result := newGate(s), make(chan error, 1)
	go func() { result <- s.stores[0].Update(s.ctx, s.tenant, gate.after(adding(1, "stalled"))) }()
	select {
	case <-gate.reached:
	case err := <-result:
		s.Fatalf("Update returned %v without deciding", err)
	}
	return func() error {
		gate.open()
		return <-result
	}
}

// A gate stops writers that have decided, until it is opened or the test's context ends.
type gate struct {
	reached, opened <-chan struct{}
	reach, open     context.CancelFunc
}

func newGate(s *scene) gate {
	reached, reach := context.WithCancel(s.ctx)
	opened, open := context.WithCancel(s.ctx)
	return gate{reached.Done(), opened.Done(), reach, open}
}

func (g gate) after(decide commit.Decide) commit.Decide {
	return func(ctx context.Context, load commit.Load) (domain.Change, error) {
		change, err := decide(ctx, load)
		g.reach()
		<-g.opened
		return change, err
	}
}

// outcomesAreHonest hangs up at moments that are spread over the time that a commit takes on this store.
func outcomesAreHonest(s *scene) {
	const moments = 24
	outcomes := outcomes{}
	try := func(sku string, decided func(hangUp func())) {
		ctx, hangUp := context.WithCancel(s.ctx)
		defer hangUp()
		outcomes[sku] = promptly(s, "Update", func() error {
			return s.stores[0].Update(ctx, s.tenant, func(ctx context.Context, load commit.Load) (domain.Change, error) {
				defer decided(hangUp)
				return adding(1, sku)(ctx, load)
			})
		})
	}
	commitTime := slices.Min(listOf(3, func(i int) time.Duration {
		var sent time.Time
		try(fmt.Sprint("undisturbed-", i), func(func()) { sent = time.Now() })
		return time.Since(sent)
	}))
	must(s, "Update", slices.Collect(maps.Values(outcomes))...)

	try("before the commit", func(hangUp func()) { hangUp() })
	for i := range moments {
		delay := commitTime * time.Duration(i) / (moments - 4)
		try(fmt.Sprint("moment-", i), func(hangUp func()) { time.AfterFunc(delay, hangUp) })
	}
	outcomes.verify(s)
}

// outcomes holds what Update returned for each item to which it was to add one unit.
type outcomes map[string]error

func (o outcomes) verify(s *scene) {
	s.Helper()
	s.everyHandleCanWrite()
	items := s.view().allItems()
	for sku, err := range o {
		switch applied := onHand(items, sku); {
		case applied > 1:
			s.Errorf("%s was applied %d times", sku, applied)
		case applied == 0 && err == nil:
			s.Errorf("%s was acknowledged and not applied", sku)
		case applied == 1 && err != nil && !errors.Is(err, ports.ErrUnknownOutcome):
			s.Errorf("%s was applied, yet its error is not ErrUnknownOutcome: %v", sku, err)
		}
	}
}
