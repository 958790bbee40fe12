package contract_test

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/orderd/orderd/adapters/memory"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/ports"
)

// A fault is a mistake that an adapter could make.
type fault string

const (
	noGuard          fault = "NoGuard"
	versionAfterData fault = "VersionReadAfterTheData"
	tornRefusal      fault = "RefusalOnTwoVersions"
	halfACommit      fault = "HalfACommit"
	receiptApart     fault = "ReceiptWrittenApart"
	caseIgnored      fault = "KeysThatIgnoreCase"
	ttlIgnored       fault = "IgnoredTTL"
	unknownAsFailed  fault = "UnknownOutcomeReportedAsNotApplied"
	eventsDisordered fault = "EventsOutOfOrder"
	verdictsSwapped  fault = "VerdictsGivenToOtherTenants"
	guessUnchecked   fault = "GuessTakenOnTrust"
	purgeUnguarded   fault = "PurgeWithoutAGuard"
)

// exchange stands for a round trip to a server, in which others get to run.
func exchange() { time.Sleep(2 * time.Millisecond) }

// lateReply is a gap after a commit so wide that hang-ups land in it, however late a busy machine's timers are.
const lateReply = 40 * time.Millisecond

// A faultyStore keeps its records in a memory store, behind an optimistic guard
// of its own. With no fault it is a correct adapter.
type faultyStore struct {
	ports.Store
	fault fault

	mu       sync.Mutex
	versions map[domain.Tenant]ports.Version
}

func newFaultyStore(f fault) *faultyStore {
	return &faultyStore{Store: memory.New(), fault: f, versions: map[domain.Tenant]ports.Version{}}
}

func (s *faultyStore) Begin(_ context.Context, tenant domain.Tenant, _ bool) (ports.Session, error) {
	return &faultySession{store: s, tenant: tenant}, nil
}

type faultySession struct {
	store  *faultyStore
	tenant domain.Tenant
	first  *ports.Version // that a load has shown since the last commit
}

func (*faultySession) Shares() bool                  { return true }
func (*faultySession) Confirm(context.Context) error { return nil }
func (*faultySession) Close()                        {}

func (s *faultySession) Load(ctx context.Context, keys domain.Keys) (domain.Records, ports.Version, error) {
	found, version, err := s.store.loadWithVersion(ctx, s.tenant, keys)
	s.first = cmp.Or(s.first, &version)
	if s.store.fault == tornRefusal {
		version = *s.first
	}
	return found, version, err
}

func (s *faultySession) Commit(ctx context.Context, proposals []ports.Proposal) []ports.Verdict {
	s.first = nil
	if ctx.Err() != nil {
		return slices.Repeat([]ports.Verdict{{Err: ctx.Err()}}, len(proposals))
	}
	verdicts := make([]ports.Verdict, len(proposals))
	for i, p := range proposals {
		verdicts[i].Version, verdicts[i].Err = s.store.commit(context.WithoutCancel(ctx), p)
	}
	exchange()
	switch s.store.fault {
	case unknownAsFailed:
		time.Sleep(lateReply)
	case verdictsSwapped:
		slices.Reverse(verdicts)
	}
	err := ctx.Err()
	if err == nil {
		return verdicts
	}
	if s.store.fault != unknownAsFailed {
		err = fmt.Errorf("%w: %w", ports.ErrUnknownOutcome, err)
	}
	return slices.Repeat([]ports.Verdict{{Err: err}}, len(proposals))
}

func (s *faultyStore) loadWithVersion(ctx context.Context, tenant domain.Tenant, keys domain.Keys) (domain.Records, ports.Version, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	found, err := s.Load(ctx, tenant, keys)
	if s.fault == versionAfterData {
		s.mu.Unlock()
		exchange()
		s.mu.Lock()
	}
	return found, s.versions[tenant], err
}

func (s *faultyStore) commit(ctx context.Context, p ports.Proposal) (ports.Version, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.versions[p.Tenant] != p.From && s.fault != noGuard {
		return s.versions[p.Tenant], nil
	}
	change := *p.Change
	if lose := losses[s.fault]; lose != nil {
		lose(&change)
	}
	rest := domain.Change{Feed: change.Feed}
	switch s.fault {
	case halfACommit:
		rest.Items, change.Items = change.Items, nil
	case receiptApart:
		rest.Receipts, change.Receipts = change.Receipts, nil
	case documentsApart:
		rest.Documents, change.Documents = change.Documents, nil
	case caseIgnored:
		change = s.withLookalikesReplaced(ctx, p.Tenant, change)
	}
	if err := s.write(ctx, p.Tenant, change, p.Guessed && s.fault != guessUnchecked); err != nil {
		return p.From, err
	}
	s.versions[p.Tenant] = p.To
	if s.fault != halfACommit && s.fault != receiptApart && s.fault != documentsApart {
		return p.To, nil
	}
	exchange()
	return p.To, s.write(ctx, p.Tenant, rest, false)
}

func (s *faultyStore) withLookalikesReplaced(ctx context.Context, tenant domain.Tenant, change domain.Change) domain.Change {
	for _, item := range change.Items {
		found, _ := s.Load(ctx, tenant, domain.Keys{SKUs: []string{item.SKU}})
		for _, lookalike := range found.Items {
			if lookalike.SKU != item.SKU {
				change.RemovedSKUs = append(change.RemovedSKUs, lookalike.SKU)
			}
		}
	}
	return change
}

// write commits to the memory store, whose own versions nobody else sees.
func (s *faultyStore) write(ctx context.Context, tenant domain.Tenant, change domain.Change, guessed bool) error {
	session, err := s.Store.Begin(ctx, tenant, false)
	if err != nil {
		return err
	}
	defer session.Close()
	_, from, err := session.Load(ctx, domain.Keys{})
	if err != nil {
		return err
	}
	p := ports.Proposal{Tenant: tenant, From: from, To: ports.Version{Number: from.Number + 1}, Change: &change, Guessed: guessed}
	verdict := session.Commit(ctx, []ports.Proposal{p})[0]
	if verdict.Err == nil && verdict.Version != p.To {
		return ports.ErrLostRace
	}
	return verdict.Err
}

func (s *faultyStore) Purge(ctx context.Context, tenant domain.Tenant, last domain.DocumentKey, allow func(context.Context) error) error {
	if s.fault == purgeUnguarded {
		if err := allow(ctx); err != nil {
			return err
		}
		allow = func(context.Context) error { return nil }
	}
	err := s.Store.Purge(ctx, tenant, last, allow)
	s.mu.Lock()
	defer s.mu.Unlock()
	if err == nil {
		delete(s.versions, tenant)
	}
	return err
}

func (s *faultyStore) Erase(ctx context.Context) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	clear(s.versions)
	return s.Store.Erase(ctx)
}

func (s *faultyStore) Load(ctx context.Context, tenant domain.Tenant, keys domain.Keys) (domain.Records, error) {
	found, err := s.Store.Load(ctx, tenant, keys)
	found.Listings = edited(found.Listings, s.misread)
	if err != nil || s.fault != caseIgnored {
		return found, err
	}
	items, err := s.Items(ctx, tenant, "", 1000)
	found.Items = slices.DeleteFunc(items, func(item domain.Item) bool {
		return !slices.ContainsFunc(keys.SKUs, func(sku string) bool { return strings.EqualFold(sku, item.SKU) })
	})
	return found, err
}

func (s *faultyStore) Events(ctx context.Context, tenant domain.Tenant, after uint64, limit int) ([]domain.Event, error) {
	events, err := s.Store.Events(ctx, tenant, after, limit)
	if s.fault == eventsDisordered {
		slices.SortFunc(events, func(a, b domain.Event) int { return cmp.Compare(fmt.Sprint(a.Seq), fmt.Sprint(b.Seq)) })
	}
	return events, err
}

// Now is too early for any receipt to have lapsed, with the fault ttlIgnored.
func (s *faultyStore) Now(ctx context.Context) (time.Time, error) {
	if s.fault == ttlIgnored {
		return time.Unix(0, 0), nil
	}
	return s.Store.Now(ctx)
}
