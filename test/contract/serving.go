package contract

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"sync"
	"time"

	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/serving/webhook"
	"github.com/orderd/orderd/internal/storage/commit"
	"github.com/orderd/orderd/internal/testkit/audittest"
	"github.com/orderd/orderd/internal/tools/dump"
	"github.com/orderd/orderd/ports"
)

// aStoreServesAShopsWholeLife has the store to itself, and runs the chores on it as orderd serve does.
func aStoreServesAShopsWholeLife(s *scene) {
	store := commit.On(s.stores[0].Store)
	service, err := app.New(s.ctx, store, app.Options{Timeout: timeout})
	must(s, "start a service", err)
	defer service.Close()
	shop := &shop{scene: s, services: [instances]*app.Service{service, service, service}}
	webhooks, delivered := s.receiveWebhooks(service)

	var chores sync.WaitGroup
	ctx, stop := context.WithCancel(s.ctx)
	defer chores.Wait()
	defer stop()
	chores.Go(func() { service.Run(ctx) })
	chores.Go(func() { webhooks.Run(ctx) })

	shop.stock("A", 5)
	shop.take(shop.buy("ann", units(2, "A")), domain.Pay, domain.Ship)
	brief := request("bob", units(1, "A"))
	brief.HoldSeconds = new(int64(1))
	shop.is(accepted, shop.place(brief))
	eventually(s, "the hold is released, and a webhook tells of it", func() bool { return delivered(domain.Expired.Event()) })
	shop.expectCounts("A", 3, 0, 3)
	stop()
	chores.Wait()

	must(s, "audit the store", audittest.Verify(s.ctx, s.stores[1].Store))
	copied := s.dumpAndRestore(s.stores[2].Store)
	must(s, "audit the restored store", audittest.Verify(s.ctx, copied.Store))
	equalList(s, "the restored orders", s.through(copied).allOrders(), s.view().allOrders())
	equalList(s, "the restored events", s.through(copied).allEvents(), s.view().allEvents())
}

// receiveWebhooks gives the tenant a webhook, and returns whether an event of a type has reached it.
func (s *scene) receiveWebhooks(service *app.Service) (_ *webhook.Service, delivered func(domain.EventType) bool) {
	var bodies sync.Map
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // One that is cut short is sent again.
		bodies.Store(domain.EventType(body), true)
	}))
	s.Cleanup(receiver.Close)
	guard, err := webhook.NewGuard([]string{"127.0.0.1"})
	must(s, "allow webhooks to this machine", err)
	webhooks := webhook.New(webhook.Config{Store: service.Agenda().Store(), Agenda: service.Agenda(), Guard: guard, Format: typeAlone{}, Timeout: timeout})
	_, err = webhooks.Create(s.ctx, s.tenant, webhook.Settings{URL: &receiver.URL}, webhook.OldestCursor)
	must(s, "create a webhook", err)
	return webhooks, func(kind domain.EventType) bool {
		_, found := bodies.Load(kind)
		return found
	}
}

// typeAlone delivers an event as its type.
type typeAlone struct{}

func (typeAlone) WriteEvent(out *bytes.Buffer, e *domain.Event, _ *domain.Order) error {
	_, err := out.WriteString(string(e.Type))
	return err
}

func (typeAlone) BatchEnvelope(time.Time) (head, tail []byte) { return nil, nil }

// dumpAndRestore returns a new store of the same backend, restored from a dump.
func (s *scene) dumpAndRestore(from ports.Store) handle {
	s.Helper()
	var text bytes.Buffer
	must(s, "dump the store", errorOf(dump.Write(s.ctx, from, &text, io.Discard)))
	size := int64(text.Len())
	reader, err := dump.Open(&text)
	must(s, "open the dump", err)
	into := (&site{open: s.backend(s.T)}).handle(s)
	must(s, "restore the dump", errorOf(reader.Restore(s.ctx, into.Store, io.Discard, size)))
	return into
}
