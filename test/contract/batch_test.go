package contract

import (
	"context"
	cryptorand "crypto/rand"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/archive"
	"github.com/orderd/orderd/internal/storage/commit"
	"github.com/orderd/orderd/internal/testkit/model"
)

// The two shops are the same tenant on two stores, so their orders have the same IDs.
func TestABatchGivesWhatItsCommandsGiveOneAtATime(t *testing.T) {
	const scriptsPerTheme, length = 5, 200
	defer func(chance io.Reader) { cryptorand.Reader = chance }(cryptorand.Reader)
	cryptorand.Reader = model.NoChance{}
	for _, th := range model.NewThemes {
		for i := range uint64(scriptsPerTheme) {
			seed := 2000 + *scriptSeed*scriptsPerTheme + i
			t.Run(fmt.Sprint(th.Name, i), func(t *testing.T) {
				synctest.Test(t, func(t *testing.T) {
					script := model.WriteScript(th, seed, length)
					single := newShop(newSite(t, inMemory).scene(t), app.Options{})
					batched := newShop(newSite(t, inMemory).scene(t), app.Options{})
					want := single.playScript(script, length)
					got, commits := batched.playInBatches(script, want, rand.New(rand.NewPCG(seed, 0)))
					for n, c := range script {
						equal(t, fmt.Sprintf("the answer to move %d, %v", n, c), got[n].visible(), want[n].visible())
					}
					equal(t, "the records", batched.records(), single.records())
					equal(t, "commands shared their commits", commits < length/2, true)
					batched.audit()
					batched.expectFindable(20)
				})
			})
		}
	}
}

func (r reply) visible() []any { return []any{r.outcome, r.Result, r.refusal} }

// records returns all of a shop's own data, without the stamps that tell its commits apart.
func (s *shop) records() []any {
	v := s.view()
	events, orders := v.allEvents(), v.allOrders()
	for i := range events {
		events[i].Stamp = 0
	}
	var documents []domain.Document
	for _, kind := range domain.DocumentKinds() {
		must(s, "list documents", archive.EachDocument(v.ctx, v.reader, v.tenant, kind, func(d domain.Document) error {
			documents = append(documents, d)
			return nil
		}))
	}
	var tallies domain.Keys
	for _, item := range v.allItems() {
		for _, customer := range slices.Compact(slices.Clone(model.Customers)) {
			tallies.Tallies = append(tallies.Tallies, domain.TallyKey{SKU: item.SKU, CustomerID: customer})
		}
	}
	return []any{events, orders, v.allItems(), documents, sorted(v.load(tallies).Tallies, byTallyKey)}
}

// playInBatches holds the lane up while a stretch of moves queues behind it, in order.
// It learns the orders' IDs from the other shop's replies, since a move may be for an order of the same batch.
func (s *shop) playInBatches(script []model.Move, others []reply, random *rand.Rand) (replies []reply, commits int) {
	turns := make(chan struct{})
	service := s.serveUpdating(func(ctx context.Context, decide commit.Decide, update update) error {
		<-turns
		commits++
		return update(ctx, decide)
	})
	s.services = [instances]*app.Service{service, service, service}

	var waiting sync.WaitGroup
	queued := 0
	enqueue := func(send func()) {
		waiting.Go(send)
		synctest.Wait()
		time.Sleep(time.Millisecond) // The lane orders a batch by time of arrival.
		queued++
	}
	flush := func() {
		close(turns)
		waiting.Wait()
		synctest.Wait()
		turns, queued = make(chan struct{}), 0
	}

	replies = make([]reply, len(script))
	ids := []domain.OrderID{{}}
	for n, c := range script {
		id := ids[min(c.Order, len(ids)-1)]
		if c.Kind == "place" && others[n].outcome == accepted {
			ids = append(ids, others[n].Order.ID)
		}
		alone := c.Kind == "wait" || c.Kind == "release" || c.Kind == "serve"
		if alone || random.IntN(30) == 0 {
			flush()
		}
		if queued == 0 && !alone {
			enqueue(func() { s.remove("a SKU that only keeps the lane busy") })
		}
		enqueue(func() { replies[n] = s.play(c, id) })
		if alone {
			flush()
		}
	}
	flush()
	close(turns)
	return replies, commits
}
