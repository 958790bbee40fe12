package contract

import (
	"context"
	"fmt"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/commit"
)

var guardChecks = []check{
	{"AStaleWriterOverwritesNothing", aStaleWriterOverwritesNothing},
	{"AFirstCommitIsGuardedToo", aFirstCommitIsGuardedToo},
	{"OnlyTheLastRunCounts", onlyTheLastRunCounts},
	{"ARefusalStandsOnOneVersion", aRefusalStandsOnOneVersion},
	{"ConcurrentUpdatesLoseNothing", concurrentUpdatesLoseNothing},
}

func (s *scene) rival(decide commit.Decide) *rival {
	return newRival(func() error { return s.stores[1].Update(s.ctx, s.tenant, decide) })
}

func aStaleWriterOverwritesNothing(s *scene) {
	s.commit(domain.Change{Items: []domain.Item{{SKU: "A", OnHand: 100}}})
	s.addAgainstRival()
	equal(s, "100, plus 1 and the rival's 10", s.view().onHand("A"), 111)
}

// aFirstCommitIsGuardedToo races where there is no version or row to compare or lock yet.
func aFirstCommitIsGuardedToo(s *scene) {
	s.addAgainstRival()
	equal(s, "1 and the rival's 10", s.view().onHand("A"), 11)
}

func (s *scene) addAgainstRival() {
	s.Helper()
	rival := s.rival(adding(10, "A"))
	must(s, "Update", s.stores[0].Update(s.ctx, s.tenant, rival.after(adding(1, "A"))), rival.wait())
}

// onlyTheLastRunCounts has two writers each create an item unless the other's
// exists. They write different records, so a guard on each record would let both through.
func onlyTheLastRunCounts(s *scene) {
	unless := func(theirs, mine string) commit.Decide {
		return func(ctx context.Context, load commit.Load) (domain.Change, error) {
			found, err := load(ctx, domain.Keys{SKUs: []string{theirs}})
			if len(found.Items) > 0 {
				return domain.Change{}, err
			}
			return domain.Change{Items: []domain.Item{{SKU: mine}}}, err
		}
	}
	s.commit(domain.Change{Items: []domain.Item{{SKU: "Z"}}})
	rival := s.rival(unless("A", "B"))
	must(s, "Update", s.stores[0].Update(s.ctx, s.tenant, rival.after(unless("B", "A"))), rival.wait())
	equal(s, "items that sort before Z", len(s.view().allItems())-1, 1)
}

func aRefusalStandsOnOneVersion(s *scene) {
	must(s, "Update", s.stores[0].Update(s.ctx, s.tenant, adding(1, "A", "B")))
	rival := s.rival(adding(1, "A", "B"))
	var a, b domain.Records
	err := s.stores[0].Update(s.ctx, s.tenant, func(ctx context.Context, load commit.Load) (_ domain.Change, err error) {
		if a, err = load(ctx, domain.Keys{SKUs: []string{"A"}}); err == nil {
			rival.cutIn()
			b, err = load(ctx, domain.Keys{SKUs: []string{"B"}})
		}
		return domain.Change{}, err
	})
	must(s, "Update", err, rival.wait())
	equal(s, "B, which every commit leaves equal to A", onHand(b.Items, "B"), onHand(a.Items, "A"))
}

// concurrentUpdatesLoseNothing has two writers on each handle, which must be safe for that.
func concurrentUpdatesLoseNothing(s *scene) {
	const writers, rounds = 2 * instances, 8
	next := func(ctx context.Context, load commit.Load) (domain.Change, error) {
		change, err := adding(1, "A")(ctx, load)
		time.Sleep(time.Millisecond) // Even the quickest store's writers must overlap.
		change.Feed.Last++
		change.Events = []domain.Event{plainEvent(int(change.Feed.Last))}
		return change, err
	}
	must(s, "Update", atOnce(writers, func(i int) error {
		for round := range rounds {
			if err := s.stores[i%instances].Update(s.ctx, s.tenant, next); err != nil {
				return fmt.Errorf("writer %d, round %d: %w", i, round, err)
			}
		}
		return nil
	})...)
	equal(s, "updates applied", s.view().onHand("A"), writers*rounds)
	equalList(s, "events", s.view().allEvents(), plainChange(writers*rounds).Events)
}
