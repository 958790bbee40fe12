// Package vendure_test runs the plugin in integrations/vendure, in a real Vendure with PostgreSQL and orderd.
package vendure_test

import (
	"maps"
	"slices"
	"sync"
	"testing"

	"github.com/orderd/orderd/client"
	"github.com/orderd/orderd/internal/testkit/testbed"
)

// TestPlugin follows one shop, since Vendure is slow to start: it trades without the plugin, and then adds it.
func TestPlugin(t *testing.T) {
	s := newShop(t)
	t.Run("without it a race oversells", func(t *testing.T) {
		expect(t, "buyers charged", s.race(t, s.create(t, "stockOnHand: 5")), racers)
	})
	expectLoaded := s.tradeWithoutPlugin(t)
	early := s.cart(t, s.create(t, "stockOnHand: 1"), 1)
	s.vendure.Kill()
	s.vendure = s.withPlugin(t, "server")
	t.Run("the checkout waits for the first sync", func(t *testing.T) {
		expectText(t, early.try(t, checkOut).refusal(), cannotConfirm)
	})
	s.worker = s.withPlugin(t, "worker")
	s.awaitTasks(t, `"firstSync"`)
	t.Run("the first sync loads stock and open orders", expectLoaded)
	t.Run("with it a race sells what there is", s.raceIsFair)

	t.Run("side by side", func(t *testing.T) {
		stories := map[string]func(*testing.T){
			"stock is edited on both sides":        s.stockFollowsBothSides,
			"terms follow":                         s.termsFollow,
			"a cart keeps its units":               s.cartKeepsItsUnits,
			"a lapse reopens the cart":             s.lapseReopensTheCart,
			"a draft order":                        s.draftIsHeld,
			"a guest who signs in":                 s.guestSignsIn,
			"orderd's rules reach the shopper":     s.rulesReachTheShopper,
			"a second try after a rollback":        s.secondTryIsNoted,
			"a paid order is edited":               s.editsFollow,
			"parcels and returns":                  s.parcelsFollow,
			"a cancelled order":                    s.cancellingFreesUnits,
			"a late payment with its units":        s.latePaymentTakesItsUnits,
			"a late payment whose units have gone": s.latePaymentIsFlagged,
			"a rollback after the charge":          s.rollbackIsFlagged,
		}
		testbed.Together(t, slices.Collect(maps.Keys(stories)), func(t *testing.T, name string) { stories[name](t) })
	})
	t.Run("a double click is charged once", s.doubleClickChargesOnce)
	t.Run("locations and channels", s.locationsMap)
	t.Run("a stock edit that is sent twice", s.editArrivesOnce)
	t.Run("orderd is killed during a charge", s.orderdIsKilled)
	t.Run("orderd is restored from a backup", s.orderdIsRestored)
	t.Run("Vendure is killed during a charge and a job", s.vendureIsKilled)
}

const racers = 20

// race has buyers of one unit check out at once, and then pay at once. It returns how many were charged.
func (s *shop) race(t *testing.T, v variant) int {
	buyers := make([]*buyer, racers)
	for i := range buyers {
		buyers[i] = s.cart(t, v, 1)
	}
	for _, step := range []string{checkOut, pay} {
		var running sync.WaitGroup
		for _, b := range buyers {
			running.Go(func() {
				_, err := b.send("%s", step)
				if err != nil {
					t.Error(err)
				}
			})
		}
		running.Wait()
	}
	return s.provider.chargesOf(buyers...)
}

func (s *shop) raceIsFair(t *testing.T) {
	v := s.stocked(t, 5)
	expect(t, "buyers charged", s.race(t, v), 5)
	await(t, 5, func() (paid int) {
		for _, err := range s.books.Orders(t.Context(), client.OrderFilter{SKU: v.sku(), Status: "paid"}) {
			must(t, err)
			paid++
		}
		return paid
	})
	s.expectStock(t, v, 5, 5)
	expect(t, "stock shown", s.shown(t, v).StockLevel, "OUT_OF_STOCK")
	expect(t, "availability", s.shown(t, v).Availability, "sold_out")
}
