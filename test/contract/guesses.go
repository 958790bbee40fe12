package contract

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/commit"
)

// A busy lane's commits form a streak, in which new orders are decided on a guess.
// The store must answer as if it had read.
var guessChecks = []check{
	{"ARepeatInAStreakIsReplayed", aRepeatInAStreakIsReplayed},
	{"AKeyInAStreakIsNotUsedTwice", aKeyInAStreakIsNotUsedTwice},
	{"AStreakSeesARivalsCommit", aStreakSeesARivalsCommit},
}

type streak struct {
	*scene
	writer *commit.Writer
	placed int
}

// newStreak has placed enough new orders for the next to be decided on a guess.
func newStreak(s *scene, onHand int64) *streak {
	s.commit(domain.Change{Feed: domain.Feed{Last: 1}, Events: []domain.Event{plainEvent(1)}, Items: []domain.Item{{SKU: "A", OnHand: onHand, Since: 1}}})
	k := &streak{scene: s, writer: commit.On(s.stores[0].Store).Writer(s.tenant)}
	s.Cleanup(k.writer.Close)
	k.warmUp()
	return k
}

func (k *streak) warmUp() {
	for range 3 {
		k.placed++
		equal(k, "a new order", k.place(fmt.Sprint("key ", k.placed), fmt.Sprint("ref ", k.placed)), "accepted")
	}
}

func (k *streak) place(key, ref string) (answer string) {
	command, err := domain.OrderRequest{Key: key, ExternalRef: ref, CustomerID: "ann", Lines: []domain.Line{{SKU: "A", Quantity: 1}}}.Command(k.tenant)
	must(k, "make a command", err)
	must(k, "Update", k.writer.Update(k.ctx, func(ctx context.Context, load commit.Load) (domain.Change, error) {
		ledger := domain.NewLedger(1, domain.Policy{}, 1)
		for missing := ledger.Missing(command); missing.Len() > 0; missing = ledger.Missing(command) {
			found, err := load(ctx, missing)
			if err != nil {
				return domain.Change{}, err
			}
			ledger.Fill(found, time.Now())
		}
		result, err := ledger.Apply(command)
		answer = "accepted"
		if refusal, refused := errors.AsType[*domain.Refusal](err); refused {
			answer = string(refusal.Code)
		} else if result.Replayed {
			answer = "replayed"
		}
		return ledger.Change(), nil
	}))
	return answer
}

func aRepeatInAStreakIsReplayed(s *scene) {
	k := newStreak(s, 6)
	equal(s, "a repeat under a new key", k.place("another key", "ref 1"), "replayed")
	k.warmUp()
	equal(s, "a repeat once all is sold", k.place("key 2", "ref 2"), "replayed")
	equal(s, "the events", s.view().load(domain.Keys{}).Feed.Last, 7)
}

func aKeyInAStreakIsNotUsedTwice(s *scene) {
	equal(s, "a used key with a new reference", newStreak(s, 10).place("key 1", "another ref"), "idempotency_key_reused")
}

func aStreakSeesARivalsCommit(s *scene) {
	k := newStreak(s, 4)
	k.writer.Close() // The rival needs the lock, if there is one.
	must(s, "Update", s.stores[1].Update(s.ctx, s.tenant, adding(-4, "A")))
	equal(s, "an order for stock that a rival took away", k.place("late", ""), "insufficient_stock")
}
