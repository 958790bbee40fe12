package contract

import (
	"context"
	"errors"
	"time"

	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/commit"
	"github.com/orderd/orderd/ports"
)

// aServiceKeepsItsTimeout sends an order, with no deadline of the caller's, through a handle that is kept busy.
func aServiceKeepsItsTimeout(s *shop) {
	s.stock("A", 5)
	hasty := s.serve(localClock{s.stores[0]}, app.Options{Now: s.now, Timeout: shortDeadline})
	resume := s.stallWriter()
	order := request("ann", units(2, "A"))
	keepsItsDeadline(s, "PlaceOrder", func(int) {
		if _, err := hasty.PlaceOrder(s.ctx, s.tenant, order); err != nil && !errors.Is(err, app.ErrUnavailable) {
			s.Errorf("the request ended in %v, want success or ErrUnavailable", err)
		}
	})
	must(s, "Update", resume())
	s.is(accepted, s.remove("stalled"))
	must(s, "send the order again", errorOf(s.next().PlaceOrder(s.ctx, s.tenant, order)))
	s.expectCounts("A", 5, 2, 3)
}

// localClock spares a service with a short timeout from asking a busy server the time as it starts.
type localClock struct{ ports.Store }

func (localClock) Now(context.Context) (time.Time, error) { return time.Now(), nil }

// anAbandonedRequestIsSafeToResend gives up on an order whose commit is slow,
// and sends it again through another instance while that commit is still to come.
func anAbandonedRequestIsSafeToResend(s *shop) {
	s.stock("A", 5)
	order, other, gate := request("ann", units(2, "A")), s.services[1], newGate(s.scene)
	s.intercept(gate.after)
	ctx, hangUp := context.WithCancel(s.ctx)
	go func() {
		<-gate.reached
		hangUp()
	}()
	s.expectUnknown(promptly(s, "PlaceOrder", func() error { return errorOf(s.next().PlaceOrder(ctx, s.tenant, order)) }))

	resend := newRival(func() error { return errorOf(other.PlaceOrder(s.ctx, s.tenant, order)) })
	resend.cutIn()
	gate.open()
	must(s, "send the order again", resend.wait())
	s.is(replayed, s.place(order))
	s.expectCounts("A", 5, 2, 3)
}

// aWriteWhoseReplyWasLostIsSafeToResend has the store apply each commit, and report that it may not have.
func aWriteWhoseReplyWasLostIsSafeToResend(s *shop) {
	s.stock("A", 5)
	deaf := s.serveUpdating(func(ctx context.Context, decide commit.Decide, update update) error {
		return errors.Join(update(ctx, decide), ports.ErrUnknownOutcome)
	})

	order := request("ann", units(2, "A"))
	s.expectUnknown(errorOf(deaf.PlaceOrder(s.ctx, s.tenant, order)))
	id := s.is(replayed, s.place(order)).Order.ID
	for _, step := range []domain.Step{domain.Pay, domain.Ship} {
		s.expectUnknown(errorOf(deaf.Advance(s.ctx, s.tenant, domain.StepRequest{OrderID: id, Step: step})))
		s.take(id, step)
	}
	s.expectUnknown(errorOf(deaf.AdjustStock(s.ctx, s.tenant, domain.AdjustmentRequest{Key: "k", SKU: "A", Delta: 10})))
	s.is(replayed, s.adjust("k", "A", 10))
	s.expectCounts("A", 13, 0, 13)
}

func (s *shop) expectUnknown(err error) {
	s.Helper()
	if !errors.Is(err, app.ErrUnavailable) || !errors.Is(err, ports.ErrUnknownOutcome) {
		s.Fatalf("the request ended in %v, want ErrUnavailable and ErrUnknownOutcome", err)
	}
}
