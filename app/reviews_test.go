package app

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/orderd/orderd/adapters/memory"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/ports"
)

func mustSet(t *testing.T, s *Service, request domain.StockRequest) {
	t.Helper()
	if _, err := s.SetStock(t.Context(), tenant, request); err != nil {
		t.Fatal(err)
	}
}

func unitsOf(sku string, quantity int64, key string) domain.OrderRequest {
	return domain.OrderRequest{Key: key, CustomerID: key, Lines: []domain.Line{{SKU: sku, Quantity: quantity}}}
}

// mustQueue makes an item that has no units, and a line of orders for it.
func mustQueue(t *testing.T, s *Service, sku string, orders int, quantity int64) (ids []domain.OrderID) {
	t.Helper()
	mustSet(t, s, domain.StockRequest{SKU: sku, OnHand: new(int64(0)), WaitingLimit: new(int64(domain.MaxUnits))})
	requests := make([]domain.OrderRequest, orders)
	for i := range requests {
		requests[i] = unitsOf(sku, quantity, fmt.Sprint(sku, i))
		requests[i].WaitSeconds = new(int64(domain.MaxWaitSeconds))
	}
	for batch := range slices.Chunk(requests, domain.MaxBatch) {
		answers, err := s.PlaceOrders(t.Context(), tenant, batch)
		for _, answer := range answers {
			err, ids = errors.Join(err, answer.Err), append(ids, answer.Order.ID)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return ids
}

func waitingFor(t *testing.T, s *Service, sku string) int64 {
	t.Helper()
	stock, err := s.Stock(t.Context(), tenant, sku)
	if err != nil {
		t.Fatal(err)
	}
	return stock.Item.Waiting
}

func TestALineIsServedAtOnceAndADrawAtItsStart(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, _ := startSpoiled(t, Options{})
		runChores(t, s)
		mustQueue(t, s, "B", 3, 1)
		time.Sleep(time.Minute + time.Millisecond)
		mustSet(t, s, domain.StockRequest{SKU: "B", OnHand: new(int64(1))})
		synctest.Wait()
		if left := waitingFor(t, s, "B"); left != 2 {
			t.Fatalf("%d still wait, though no time has passed for a timer to fire", left)
		}
		mustSet(t, s, domain.StockRequest{SKU: "B", OnHand: new(int64(3)), SaleStartsAt: new(time.Now().Add(time.Minute))})
		time.Sleep(time.Minute - time.Millisecond)
		before := waitingFor(t, s, "B")
		time.Sleep(2 * expiryInterval)
		if after := waitingFor(t, s, "B"); before != 2 || after != 0 {
			t.Errorf("%d wait just before the start, and %d just after", before, after)
		}
	})
}

func TestABacklogHoldsUpOnlyThoseWhoWantItsUnits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const orders, commitTime = 2000, 300 * time.Millisecond
		store := &riggedStore{}
		s := start(t, store, Options{Timeout: 2 * time.Second})
		mustQueue(t, s, "B", orders, 1)
		mustSet(t, s, domain.StockRequest{SKU: "B", OnHand: new(int64(orders + 1))})
		store.commitTime = commitTime

		late := make(chan error)
		go func() {
			_, err := s.PlaceOrder(t.Context(), tenant, unitsOf("B", 1, "late"))
			late <- err
		}()
		time.Sleep(commitTime / 2)
		began := time.Now()
		if mustPlace(t, s, "another SKU"); time.Since(began) > 2*commitTime {
			t.Errorf("an order for another SKU took %v", time.Since(began))
		}
		if err, left := <-late, waitingFor(t, s, "B"); !errors.Is(err, ErrOverloaded) || left == 0 || left == orders {
			t.Fatalf("the latecomer got %v, with %d of %d still waiting", err, left, orders)
		}
		store.commitTime = 0
		if _, err := s.PlaceOrder(t.Context(), tenant, unitsOf("B", 1, "late")); err != nil || waitingFor(t, s, "B") != 0 {
			t.Errorf("the unit that was left over: %v, with %d still waiting", err, waitingFor(t, s, "B"))
		}
	})
}

func TestADamagedOrderStopsItsOwnLineAndNoOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, store := startSpoiled(t, Options{})
		bad := mustQueue(t, s, "B", 2, 1)[0]
		mustQueue(t, s, "C", 2, 1)
		store.onLoad = func(keys domain.Keys, found *domain.Records) error { return damageOrder(bad, keys, found) }
		mustStock(t, s, tenant, "B")
		mustStock(t, s, tenant, "C")
		stop := runChores(t, s)
		time.Sleep(time.Minute)
		if _, err := s.PlaceOrder(t.Context(), tenant, unitsOf("B", 1, "late")); !errors.Is(err, ports.ErrDamaged) {
			t.Errorf("a latecomer got %v", err)
		}
		if b, c, log := waitingFor(t, s, "B"), waitingFor(t, s, "C"), stop(); b != 2 || c != 0 || strings.Count(log, "\n") != 1 {
			t.Errorf("%d wait for B and %d for C, and the log says:\n%s", b, c, log)
		}
	})
}

// traffic is what commits have read and written.
type traffic struct{ claimsRead, ordersRead, ranges, documentsWritten int }

func startMetered(t *testing.T) (*Service, *traffic) {
	used := new(traffic)
	store := &spoiledStore{Store: memory.New(), onChange: func(c *domain.Change) {
		used.documentsWritten += len(c.Documents) + len(c.RemovedDocuments)
	}}
	store.onLoad = func(_ domain.Keys, found *domain.Records) error {
		used.ordersRead += len(found.Orders)
		used.ranges += len(found.Listings)
		for _, listing := range found.Listings {
			used.claimsRead += len(listing.Documents)
		}
		return nil
	}
	return start(t, &riggedStore{Store: store}, Options{}), used
}

func TestAFreedUnitReadsOnlyTheClaimThatItServes(t *testing.T) {
	for quantity, want := range map[int64]int{1: 1, 2: 0} {
		s, used := startMetered(t)
		mustQueue(t, s, "B", 500, quantity)
		mustSet(t, s, domain.StockRequest{SKU: "B", OnHand: new(int64(1))})
		*used = traffic{}
		if err := s.ServeClaims(t.Context()); err != nil || used.claimsRead != want || used.ordersRead != want {
			t.Errorf("with orders of %d waiting: got %+v, %v; want %d of each read", quantity, *used, err, want)
		}
	}
}

func TestAShopWithoutClaimsReadsAndWritesNone(t *testing.T) {
	s, used := startMetered(t)
	*used = traffic{}
	for _, steps := range [][]domain.Step{{domain.StartPayment, domain.Pay}, {domain.Cancel}} {
		id := mustPlace(t, s, string(steps[0])).Order.ID
		for _, step := range steps {
			if _, err := s.Advance(t.Context(), tenant, domain.StepRequest{OrderID: id, Step: step}); err != nil {
				t.Fatal(err)
			}
		}
	}
	if used.ranges+used.documentsWritten > 0 {
		t.Errorf("got %+v", *used)
	}
}
