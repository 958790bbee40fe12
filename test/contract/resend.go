package contract

import (
	"context"
	"errors"
	"sync"

	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/ports"
)

// aRequestThatTimedOutIsSafeToResend gives up on an order whose commit is slow,
// and sends it again through another instance while that commit is still to come.
func aRequestThatTimedOutIsSafeToResend(s *shop) {
	s.stock("A", 5)
	order := request("ann", units(2, "A"))
	decided, resumed := make(chan struct{}), make(chan struct{})
	stall, resume := sync.OnceFunc(func() { close(decided); <-resumed }), sync.OnceFunc(func() { close(resumed) })
	defer resume()
	other := s.services[1]
	s.intercept(func(decide ports.Decide) ports.Decide {
		return func(ctx context.Context, load ports.Load) (domain.Change, error) {
			defer stall()
			return decide(ctx, load)
		}
	})

	ctx, hangUp := context.WithCancel(s.ctx)
	defer hangUp()
	go func() {
		select {
		case <-decided:
			hangUp()
		case <-ctx.Done():
		}
	}()
	s.expectUnknown(promptly(s, "PlaceOrder", func() error { return errorOf(s.next().PlaceOrder(ctx, s.tenant, order)) }))

	resend := newRival(func() error { return errorOf(other.PlaceOrder(s.ctx, s.tenant, order)) })
	resend.cutIn()
	resume()
	must(s, "send the order again", resend.wait())
	s.is(replayed, s.place(order))
	s.expectCounts("A", 5, 2, 3)
}

// aWriteWhoseReplyWasLostIsSafeToResend has the store apply each commit, and report that it may not have.
func aWriteWhoseReplyWasLostIsSafeToResend(s *shop) {
	s.stock("A", 5)
	deaf := s.serve(updating{s.stores[0], func(ctx context.Context, decide ports.Decide) error {
		return errors.Join(s.stores[0].Update(ctx, s.tenant, decide), ports.ErrUnknownOutcome)
	}}, app.Options{Now: s.now})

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
