package simulation

import (
	"slices"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/testkit/model"
)

var tenants = []domain.Tenant{"shop", "kiosk", "outlet"}

// A shop is one tenant: the traffic that is made up for it, and the model that judges it.
type shop struct {
	model.Shop
	number int

	author    *model.Author
	written   []model.Move
	unsettled []model.Move // those that failed, and have yet to be sent again

	model    *model.Model
	orderIDs []domain.OrderID // by the model's numbers, which start at 1

	outlived model.State // all that there was when the clocks jumped past the retention
}

func (s *shop) String() string { return string(s.Tenant) }

func (r *run) addShop(theme model.Theme) {
	number := len(r.shops)
	s := &shop{
		Shop: model.Shop{Tenant: tenants[number], Start: r.start}, number: number,
		model: model.New(), orderIDs: []domain.OrderID{{}},
	}
	s.author = model.NewAuthor(theme, r.random, s.model)
	r.shops = append(r.shops, s)
}

func (r *run) shopOf(tenant domain.Tenant) *shop { return r.shops[slices.Index(tenants, tenant)] }

func (r *run) openShop(s *shop) {
	s.written = append(s.author.FirstMoves(),
		model.Move{Kind: "put", SKU: "hot", OnHand: new(pick[int64](r, 30, 1000, 1000))},
		model.Move{Kind: "put", SKU: "warm", OnHand: new(int64(1000)), Limit: new(pick[int64](r, 0, 0, 12))})
	for _, move := range s.written {
		r.send(pick(r, r.instances[:]...).laneOf(s), move)
		r.settle()
	}
}

// closeShop checks that every instance has recovered, and has the chores that are due done for the audit.
func (r *run) closeShop(s *shop) {
	for _, i := range r.instances {
		l := i.laneOf(s)
		r.repeatWhileItWrites(l, r.releaseHolds)
		last := r.send(l, model.Move{Kind: "put", SKU: "last", OnHand: new(int64(i.number))})
		r.settle()
		if last.done && last.answers[0].Err != nil {
			r.fail("with no more faults, %v failed: %v", last, last.answers[0].Err)
		}
		r.repeatWhileItWrites(l, r.retire)
	}
}

func (r *run) repeatWhileItWrites(l *lane, chore func(*lane)) {
	for before := -1; before != r.counts["commit"] && r.failure == ""; r.settle() {
		before = r.counts["commit"]
		chore(l)
	}
}

// wanted returns the model's state, without what retention must have removed.
func (s *shop) wanted() model.State {
	all := s.model.State()
	kept := all
	kept.Events = all.Events[len(s.outlived.Events):]
	kept.Orders = all.Orders[:0:0]
	for n, order := range all.Orders {
		if n >= len(s.outlived.Orders) || !domain.Status(s.outlived.Orders[n].Status).Ended() {
			kept.Orders = append(kept.Orders, order)
		}
	}
	return kept
}
