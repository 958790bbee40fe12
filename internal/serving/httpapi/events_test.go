package httpapi

import (
	"context"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/orderd/orderd/adapters/memory"
	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/ports"
)

// A slowFeed notes the most reads of events that were under way at once.
type slowFeed struct {
	ports.Store
	mu            sync.Mutex
	reading, most int
	reads         atomic.Int64
}

func (s *slowFeed) count(change int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.reading += change
	s.most = max(s.most, s.reading)
}

func (s *slowFeed) Events(ctx context.Context, tenant domain.Tenant, after uint64, limit int) ([]domain.Event, error) {
	s.reads.Add(1)
	s.count(1)
	defer s.count(-1)
	time.Sleep(10 * time.Millisecond)
	return s.Store.Events(ctx, tenant, after, limit)
}

func TestReadersOfEventsNeedRoomToReadAndNoneToWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := &slowFeed{Store: memory.New()}
		handler := serve(t, store)
		var readers sync.WaitGroup
		for range 40 {
			readers.Go(func() {
				got := exchange(handler, http.MethodGet, "/v1/events?limit=1000&wait=30", "k", "")
				if got.Code != http.StatusOK || !strings.Contains(got.Body.String(), "stock.set") {
					t.Errorf("a reader got %d: %s", got.Code, got.Body)
				}
			})
		}
		time.Sleep(5 * time.Second)
		if got := exchange(handler, http.MethodGet, "/v1/orders?limit=1000", "k", ""); got.Code != http.StatusOK {
			t.Errorf("while readers waited, a list got %d", got.Code)
		}
		exchange(handler, http.MethodPut, "/v1/stock/A", "k", `{"on_hand": 5}`)
		readers.Wait()
		if want := recordBudget / app.MaxPageSize; store.most != want {
			t.Errorf("%d pages were read at once, and the budget is %d", store.most, want)
		}
	})
}

func TestAReaderThatJoinsOthersAtTheEndReadsNothingUntilThereIsAnEvent(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := &slowFeed{Store: memory.New()}
		handler := serve(t, store)
		exchange(handler, http.MethodPut, "/v1/stock/A", "a", `{"on_hand": 5}`)
		end, err := handler.service.CursorBeforeLast(t.Context(), keylessTenant, 0)
		if err != nil {
			t.Fatal(err)
		}
		var readers sync.WaitGroup
		for range 10 {
			store.reads.Store(0)
			readers.Go(func() {
				got := exchange(handler, http.MethodGet, "/v1/events?wait=30&cursor="+end, "k", "")
				if !strings.Contains(got.Body.String(), `"sku":"B"`) {
					t.Errorf("a reader got %d: %s", got.Code, got.Body)
				}
			})
			time.Sleep(time.Second)
		}
		if reads := store.reads.Load(); reads != 0 {
			t.Errorf("the last reader made %d reads", reads)
		}
		exchange(handler, http.MethodPut, "/v1/stock/B", "b", `{"on_hand": 5}`)
		readers.Wait()
	})
}
