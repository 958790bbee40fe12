package contract

import (
	"context"
	"errors"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/archive"
	"github.com/orderd/orderd/ports"
)

// These act on the whole store, which must hold still for them.
var archiveChecks = []check{
	{"ANewStoreIsEmptyAndUnmarked", aNewStoreIsEmptyAndUnmarked},
	{"ARestoredTenantReadsBackWhole", aRestoredTenantReadsBackWhole},
	{"WalksGoPastOnePage", walksGoPastOnePage},
	{"WalksStopAtAnError", walksStopAtAnError},
	{"ASnapshotHoldsStillOrSaysSo", aSnapshotHoldsStillOrSaysSo},
	{"TheMarkIsSharedAndKept", theMarkIsSharedAndKept},
	{"EraseLeavesOnlyTheMark", eraseLeavesOnlyTheMark},
	{"DocumentsAreSnapshottedAndErased", documentsAreSnapshottedAndErased},
}

// snapshot runs read on a store that nobody is writing to.
func (s *scene) snapshot(read func(ports.Snapshot)) {
	s.Helper()
	ran := false
	must(s, "Snapshot", s.stores[1].Snapshot(s.ctx, "", func(snapshot ports.Snapshot) error {
		read(snapshot)
		ran = true
		return nil
	}))
	equal(s, "Snapshot ran its callback", ran, true)
}

// A walk visits records of a snapshot.
type walk[T any] func(context.Context, domain.Tenant, func(T) error) error

func walkOf[T any](r ports.Reader, each func(context.Context, ports.Reader, domain.Tenant, func(T) error) error) walk[T] {
	return func(ctx context.Context, tenant domain.Tenant, visit func(T) error) error {
		return each(ctx, r, tenant, visit)
	}
}

func visited[T any](s *scene, walk walk[T]) (all []T) {
	s.Helper()
	must(s, "walk a snapshot", walk(s.ctx, s.tenant, func(element T) error {
		all = append(all, element)
		return nil
	}))
	return all
}

// expectArchived is [view.expect] on a snapshot, and through its walks too.
func (s *scene) expectArchived(want domain.Change) {
	s.Helper()
	s.snapshot(func(snapshot ports.Snapshot) {
		s.through(snapshot).expect(want)
		equalSet(s, "EachOrder", visited(s, walkOf(snapshot, archive.EachOrder)), want.NewOrders, newestFirst)
		equalSet(s, "EachTally", visited(s, walkOf(snapshot, archive.EachTally)), want.Tallies, byTallyKey)
		equalSet(s, "EachReceipt", visited(s, walkOf(snapshot, archive.EachReceipt)), want.Receipts, byReceiptKey)
		equalList(s, "EachIndexFault", visited(s, snapshot.EachIndexFault), nil)
	})
}

func (s *scene) expectMark(store ports.Store, want bool) {
	s.Helper()
	restoring, err := store.Restoring(s.ctx)
	must(s, "Restoring", err)
	equal(s, "Restoring", restoring, want)
}

func aNewStoreIsEmptyAndUnmarked(s *scene) {
	s.expectMark(s.stores[0], false)
	equalList(s, "Tenants", s.view().tenants(), nil)
	s.expectArchived(domain.Change{})
}

// aRestoredTenantReadsBackWhole writes as a restore does: one kind of record at
// a time, in no order that the use cases would, each time under the final feed.
func aRestoredTenantReadsBackWhole(s *scene) {
	tenants := similarTenants(s.tenant)[:3]
	for i, tenant := range tenants {
		s, c := s.as(tenant), richChange(int64(i))
		s.receipts(s.stores[0]).save(c.Receipts...)
		for _, piece := range []domain.Change{{}, {Tallies: c.Tallies}, {NewOrders: c.NewOrders}, {Events: c.Events[:4]}, {Events: c.Events[4:]}, {Items: c.Items}} {
			piece.Feed = c.Feed
			s.commit(piece)
		}
	}
	for i, tenant := range tenants {
		s.as(tenant).view().expect(richChange(int64(i)))
		s.as(tenant).expectArchived(richChange(int64(i)))
	}
	s.snapshot(func(snapshot ports.Snapshot) {
		equalList(s, "a snapshot's tenants", s.through(snapshot).tenants(), s.view().tenants())
	})
}

// walksGoPastOnePage also revises and removes, after which the indexes must still be sound.
func walksGoPastOnePage(s *scene) {
	const n = 1100
	all := plainChange(n)
	for i := range all.NewOrders {
		all.NewOrders[i].CustomerID = []string{"ann", "bob"}[i%2]
	}
	s.commit(part(all, 0, n/2))
	s.commit(part(all, n/2, n))

	revision := domain.Revision{Before: all.NewOrders[1], After: revised(all.NewOrders[1], 2)}
	s.commit(domain.Change{Feed: all.Feed, RemovedOrders: all.NewOrders[:1], RevisedOrders: []domain.Revision{revision}, RemovedSKUs: []string{all.Items[0].SKU}})
	all.NewOrders[1] = revision.After
	all.NewOrders, all.Items = all.NewOrders[1:], all.Items[1:]
	s.expectArchived(all)
}

func walksStopAtAnError(s *scene) {
	s.commit(plainChange(3))
	s.snapshot(func(snapshot ports.Snapshot) {
		expectStop(s, snapshot, walkOf(snapshot, archive.EachOrder))
		expectStop(s, snapshot, walkOf(snapshot, archive.EachTally))
		expectStop(s, snapshot, walkOf(snapshot, archive.EachReceipt))
	})
	if err := s.stores[0].Snapshot(s.ctx, "", func(ports.Snapshot) error { return errEnough }); !errors.Is(err, errEnough) {
		s.Fatalf("Snapshot returned %v, want its callback's error", err)
	}
}

var errEnough = errors.New("the visitor has seen enough")

// expectStop also reads the snapshot from inside a visit, which a walk that streams over one connection would not survive.
func expectStop[T any](s *scene, snapshot ports.Snapshot, walk walk[T]) {
	s.Helper()
	visits := 0
	err := walk(s.ctx, s.tenant, func(T) error {
		s.through(snapshot).expect(plainChange(3))
		equal(s, "tallies visited inside a visit", len(visited(s, walkOf(snapshot, archive.EachTally))), 3)
		if visits++; visits == 2 {
			return errEnough
		}
		return nil
	})
	if !errors.Is(err, errEnough) || visits != 2 {
		s.Fatalf("a walk returned %v after %d visits, want the error of the second", err, visits)
	}
}

// aSnapshotHoldsStillOrSaysSo commits to a tenant that the snapshot has not read yet, and to one that is new.
func aSnapshotHoldsStillOrSaysSo(s *scene) {
	s.commit(plainChange(1))
	unread := s.as(s.newTenant())
	unread.commit(plainChange(1))
	for _, target := range []*scene{s, unread, s.as(s.newTenant())} {
		for _, verdict := range []error{nil, errEnough} {
			before, rival := target.view().onHand("A"), target.rival(adding(1, "A"))
			var during domain.Records
			err := s.stores[0].Snapshot(s.ctx, "", func(snapshot ports.Snapshot) (err error) {
				if _, err = snapshot.Items(s.ctx, s.tenant, "", 1); err == nil {
					rival.cutIn()
					during, err = snapshot.Load(s.ctx, target.tenant, domain.Keys{SKUs: []string{"A"}})
				}
				return errors.Join(err, verdict)
			})
			must(s, "Update", rival.wait())
			if errors.Is(err, ports.ErrChanged) {
				continue
			}
			if !errors.Is(err, verdict) {
				s.Fatalf("Snapshot returned %v, want ErrChanged or %v", err, verdict)
			}
			equal(s, "A in a snapshot that began before the commit", onHand(during.Items, "A"), before)
		}
	}
}

func theMarkIsSharedAndKept(s *scene) {
	for i, mark := range []bool{false, true, true} {
		must(s, "SetRestoring", s.stores[i].SetRestoring(s.ctx, mark))
		s.expectMark(s.stores[(i+1)%instances], mark)
	}
	s.expectMark(s.handle(s), true)
	must(s, "SetRestoring", s.stores[0].SetRestoring(s.ctx, false))
	s.expectMark(s.stores[1], false)
}

func eraseLeavesOnlyTheMark(s *scene) {
	for _, mark := range []bool{true, false} {
		s.commit(richChange(0))
		s.as(s.newTenant()).receipts(s.stores[0]).save(plainReceipt(1))
		tenants := s.view().tenants()
		must(s, "SetRestoring and Erase", s.stores[0].SetRestoring(s.ctx, mark), s.stores[2].Erase(s.ctx))

		s.expectMark(s.stores[1], mark)
		equalList(s, "Tenants", s.view().tenants(), nil)
		s.view().expectNoneOf(richChange(0))
		for _, tenant := range tenants {
			s.as(tenant).expectArchived(domain.Change{})
		}
	}
	// A handle that knew the erased tenant writes to it as to a new one.
	s.commit(richChange(1))
	s.expectArchived(richChange(1))
	equalList(s, "Tenants", s.through(s.handle(s)).tenants(), []domain.Tenant{s.tenant})
}

func documentsAreSnapshottedAndErased(s *scene) {
	stored := format2Change()
	s.commit(stored)
	s.expectArchived(stored)
	s.snapshot(func(snapshot ports.Snapshot) {
		s.through(snapshot).expectDocuments(stored.Documents)
		s.through(snapshot).expectEventsByNumber(stored.Events)
	})
	must(s, "Erase", s.stores[2].Erase(s.ctx))
	s.view().expectNoneOf(stored)
	s.view().expectDocuments(nil)
}
