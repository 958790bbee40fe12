package simulation

import (
	"context"
	"errors"
	"reflect"
	"slices"

	"github.com/google/go-cmp/cmp"

	"github.com/orderd/orderd/adapters/kv"
	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/testkit/audittest"
	"github.com/orderd/orderd/internal/testkit/model"
	"github.com/orderd/orderd/ports"
)

// An outcome is an answer, in a form that both the model and a service can give.
type outcome struct {
	Code    string // accepted, replayed, or that of a refusal
	OrderID domain.OrderID
	Order   model.OrderState
	Item    model.ItemState
}

// play gives the model a decision's moves at the moment at which they take effect. The model
// knows nothing of what the instance read, so a decision on stale or guessed records shows.
func (r *run) play(d *decision) {
	s := d.shop
	s.model.Now = d.second
	lastEvent := s.model.Events()
	if d.writes {
		lastEvent = int(d.lastEvent)
	}
	d.played = true
	s.orderIDs = append(s.orderIDs, d.newOrders...)
	for _, request := range d.requests {
		for _, op := range request.operations {
			r.playOperation(s, op)
		}
	}
	if s.model.Events() != lastEvent || s.model.Orders() != len(s.orderIDs)-1 {
		r.fail("after %v the model has %d events and %d orders, but the service made it %d and %d",
			d.requests, s.model.Events(), s.model.Orders(), lastEvent, len(s.orderIDs)-1)
	}
}

func (r *run) playOperation(s *shop, op *operation) {
	switch {
	case op.played:
		r.fail("%v took effect twice", op.move)
	case op.denied:
		r.fail("%v took effect after its caller was told that it had none", op.move)
	}
	op.played = true
	op.want = s.modelOutcome(op.move, s.model.Play(op.move))
	if op.move.Kind == "expire" || op.move.Kind == "review" {
		r.counts[op.move.Kind]++
		r.operations++
	}
}

func (s *shop) modelOutcome(move model.Move, code string) outcome {
	want := outcome{Code: code}
	order := s.model.OrderOf(move)
	switch {
	case code != "accepted" && code != "replayed":
	case order > 0 && order < len(s.orderIDs):
		want.OrderID, want.Order = s.orderIDs[order], s.model.OrderState(order)
	case move.Kind != "delete" && s.model.Stocks(move.SKU):
		want.Item = s.model.ItemState(move.SKU)
	}
	return want
}

func (s *shop) serviceOutcome(move model.Move, answer app.Answer) outcome {
	if refusal, ok := errors.AsType[*domain.Refusal](answer.Err); ok {
		return outcome{Code: string(refusal.Code)}
	}
	got := outcome{Code: "accepted"}
	switch {
	case answer.Err != nil:
		got.Code = answer.Err.Error()
		return got
	case answer.Replayed:
		got.Code = "replayed"
	}
	if answer.Order.Version > 0 {
		got.OrderID, got.Order = answer.Order.ID, s.OrderState(answer.Order)
	}
	if answer.Stock != nil && move.Kind != "delete" {
		got.Item = s.ItemState(*answer.Stock)
	}
	return got
}

// judgeAnswers goes through the requests that have ended since the last step.
func (r *run) judgeAnswers() {
	for _, request := range r.open {
		if !request.done && request.over() && len(request.operations) > 0 {
			r.fail("%v has outlasted its deadline", request)
		}
		for n, answer := range request.answers {
			r.judge(request, request.operations[n], answer)
		}
	}
	r.open = slices.DeleteFunc(r.open, func(request *request) bool { return request.done })
}

func (r *run) judge(request *request, op *operation, answer app.Answer) {
	r.operations++
	if causedByFault(answer.Err) {
		r.judgeFailure(request, op, answer.Err)
		return
	}
	s := request.lane.shop
	got := s.serviceOutcome(op.move, answer)
	r.note(got.Code, request.number)
	switch {
	case op.move.Kind == readOrder && op.move.Order == 0, op.move.Kind == readStock && !s.model.Stocks(op.move.SKU):
		op.want = outcome{Code: "not_found"}
	case op.move.Kind == readOrder, op.move.Kind == readStock:
		op.want = s.modelOutcome(op.move, "accepted")
		op.want.Item.Availability = got.Item.Availability // It goes by the reader's clock, which the model does not follow.
	case op.played:
	case got.Code == "idempotency_key_required", got.Code == "invalid_request" && op.move.Wait > 0:
		op.want = outcome{Code: s.model.Play(op.move)} // It never reached the lane.
	default:
		r.fail("%v was answered with %q, but no decision on it has taken effect", op.move, got.Code)
	}
	if !reflect.DeepEqual(got, op.want) {
		r.fail("the answer to %v (-model +service):\n%s", op.move, cmp.Diff(op.want, got))
	}
}

// causedByFault tells the failures that the driver brings about from those that only a bug can.
func causedByFault(err error) bool {
	causes := []error{errRefused, errNoReply, context.DeadlineExceeded, context.Canceled}
	return errors.Is(err, app.ErrUnavailable) &&
		slices.ContainsFunc(causes, func(cause error) bool { return errors.Is(err, cause) })
}

// judgeFailure keeps out of the trace whether the outcome was called unknown. When a request and
// its commit have the same deadline, that depends on which of two timers Go fires first.
func (r *run) judgeFailure(request *request, op *operation, err error) {
	r.note("unavailable", request.number)
	s := request.lane.shop
	s.unsettled = append(s.unsettled, op.move)
	op.denied = !errors.Is(err, ports.ErrUnknownOutcome)
	if op.denied && op.played {
		r.fail("%v took effect, but its caller was told that it had none: %v", op.move, err)
	}
}

// judgeStore audits the store, and compares all of it with the model.
func (r *run) judgeStore() {
	ctx, store := context.Background(), kv.New(r.engine)
	if err := audittest.Verify(ctx, store); err != nil {
		r.fail("the audit: %v", err)
	}
	for _, s := range r.shops {
		got, err := s.storedState(ctx, store)
		if err != nil {
			r.fail("read the store: %v", err)
		}
		r.note("in the end", got.Comparable())
		r.countClaims(s.model)
		if got, want := got.Comparable(), s.wanted().Comparable(); !reflect.DeepEqual(got, want) {
			r.fail("the final state of %v (-model +store):\n%s", s, cmp.Diff(want, got))
		}
	}
}

func (s *shop) storedState(ctx context.Context, store ports.Store) (model.State, error) {
	// One more than the model has is enough to show that the store has too many.
	limit := s.model.Events() + 1
	load := func(keys domain.Keys) (domain.Records, error) { return store.Load(ctx, s.Tenant, keys) }
	locations, locationsErr := domain.Locations(load)
	items, itemsErr := store.Items(ctx, s.Tenant, "", limit)
	stock, stockErr := domain.SurveyItems(items, s.Time(s.model.Now), load)
	orders, ordersErr := store.Orders(ctx, s.Tenant, ports.OrderQuery{}, limit)
	events, eventsErr := store.Events(ctx, s.Tenant, 0, limit)
	return s.State(locations, stock, orders, events), errors.Join(locationsErr, itemsErr, stockErr, ordersErr, eventsErr)
}
