package simulation

import (
	"context"
	"fmt"
	"time"

	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/testkit/model"
)

// A request is one call of a use case: a write, a batch of orders, a read, or a chore.
type request struct {
	number     int
	lane       *lane
	operations []*operation
	deadline   time.Time
	cancel     context.CancelFunc
	hungUp     bool
	reviewed   bool // whether it has read the reviews that are due

	done    bool
	answers []app.Answer // for the operations, unless it is a chore
}

// An operation is one move, or one read.
type operation struct {
	move   model.Move
	played bool
	want   outcome // once it is played
	denied bool    // its caller was told that it had no effect
}

// The kinds of operation that only read.
const (
	readOrder = "read order"
	readStock = "read stock"
)

func (r *request) String() string {
	moves := make([]model.Move, len(r.operations))
	for n, op := range r.operations {
		moves[n] = op.move
	}
	return fmt.Sprintf("request %d to %v: %v", r.number, r.lane, moves)
}

func (r *request) add(move model.Move) { r.operations = append(r.operations, &operation{move: move}) }

func (r *request) hangUp() {
	r.hungUp = true
	r.cancel()
}

// over reports whether the caller has stopped waiting.
func (r *request) over() bool { return r.done || r.hungUp || !time.Now().Before(r.deadline) }

type requestKey struct{}

// requestOf returns nil for the context of a lane, which belongs to no request.
func requestOf(ctx context.Context) *request {
	r, _ := ctx.Value(requestKey{}).(*request)
	return r
}

// A useCase is what a request does.
type useCase func(context.Context, *app.Service) []app.Answer

func (r *run) begin(l *lane, moves []model.Move, use useCase) *request {
	r.requestsSent++
	sent := &request{number: r.requestsSent, lane: l}
	for _, move := range moves {
		sent.add(move)
	}
	ctx, cancel := context.WithCancel(context.WithValue(context.Background(), requestKey{}, sent))
	sent.cancel = cancel
	r.open = append(r.open, sent)
	r.note("send", sent)
	go func() {
		defer cancel()
		l.joinQueue(sent)
		answers := use(ctx, l.service)
		r.mu.Lock()
		defer r.mu.Unlock()
		sent.answers, sent.done = answers, true
	}()
	return sent
}

func (r *run) send(l *lane, move model.Move) *request {
	id := l.shop.orderIDs[move.Order]
	return r.begin(l, []model.Move{move}, func(ctx context.Context, service *app.Service) []app.Answer {
		var answer app.Answer
		switch move.Kind {
		case readOrder:
			answer.Order, answer.Err = service.Order(ctx, l.shop.Tenant, id)
		case readStock:
			reading, err := service.Stock(ctx, l.shop.Tenant, move.SKU)
			answer.Stock, answer.Err = &reading.Stock, err
		default:
			answer.Result, answer.Err = l.shop.Send(ctx, service, move, id)
		}
		return []app.Answer{answer}
	})
}

func (r *run) sendBatch(l *lane, moves []model.Move) {
	orders := make([]domain.OrderRequest, len(moves))
	for n, move := range moves {
		orders[n] = model.OrderRequest(move)
	}
	r.begin(l, moves, func(ctx context.Context, service *app.Service) []app.Answer {
		answers, err := service.PlaceOrders(ctx, l.shop.Tenant, orders)
		if err != nil {
			panic(err) // Only a batch that is too long fails as a whole.
		}
		return answers
	})
}

// sendSomething mostly keeps to one instance for a while, because an instance
// that commits twice in a row can rely on what it remembers.
func (r *run) sendSomething() {
	if r.chance(r.weather.roaming) {
		r.favourite = r.random.IntN(instances)
	}
	s := pick(r, r.shops...)
	l := r.instances[r.favourite].laneOf(s)
	switch {
	case r.retiring:
		r.sendWhileRetiring(l)
	case len(s.unsettled) > 0 && r.chance(0.5):
		r.counts["retry after a failure"]++
		r.send(l, s.unsettled[0])
		s.unsettled = s.unsettled[1:]
	case r.chance(r.weather.rush):
		r.sendOrders(l)
	case r.chance(0.12):
		r.send(l, r.recentMove(s))
	case r.chance(0.1):
		order := model.Move{Kind: readOrder, Order: max(0, len(s.orderIDs)-1-r.random.IntN(4))}
		r.send(l, pick(r, order, model.Move{Kind: readStock, SKU: pick(r, "A", "a", "b", "hot")}))
	default:
		r.sendNewMove(l)
	}
}

// sendOrders sends a batch of orders such as a sale brings. Unlike the author's, most are
// accepted, and so a commit of nothing but new orders is common. A few repeat an earlier one, in whole or in part.
func (r *run) sendOrders(l *lane) {
	s := l.shop
	moves := make([]model.Move, pick(r, 1, 1, 1, 3, 8))
	for n := range moves {
		name := fmt.Sprint("sale ", len(s.written))
		move := model.Move{
			Kind: "place", Key: name, Ref: pick(r, "", name), Customer: pick(r, model.Customers...),
			Lines: []model.Line{{SKU: pick(r, saleSKUs...), Quantity: 1}}, Seconds: pick[int64](r, 2, 60, 60),
		}
		earlier := r.recentMove(s)
		if earlier.Kind == "place" && !r.retiring && r.chance(r.weather.repeats) {
			sameKey, sameRef := move, earlier
			sameKey.Key, sameKey.Ref, sameRef.Key = earlier.Key, name, pick(r, "", name)
			move = pick(r, earlier, sameKey, sameRef)
		}
		moves[n] = move
		s.written = append(s.written, move)
	}
	r.sendBatch(l, moves)
}

var saleSKUs = []string{"hot", "hot", "warm"}

func (r *run) recentMove(s *shop) model.Move {
	return pick(r, s.written[max(0, len(s.written)-30):]...)
}

func (r *run) sendNewMove(l *lane) {
	s := l.shop
	s.model.Now = r.second()
	switch move := s.author.Move(); move.Kind {
	case "wait":
		r.clockAhead += move.Seconds
		r.note("clocks jump", move.Seconds)
	case "release":
		r.releaseHolds(l)
	case "serve":
		r.serveClaims(l)
	default:
		move.Rank = rankOf(move.Customer)
		s.written = append(s.written, move)
		r.send(l, move)
	}
}
