package contract

import (
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/testkit/model"
)

var scriptSeed = flag.Uint64("contract.seed", 0, "chooses other random scripts for the contract suite")

const (
	plainScripts   = 3
	movesPerScript = 90
)

var laterThemes = slices.Concat(model.NewThemes, model.CartThemes)

// propertyChecks play one random script each.
var propertyChecks = slices.Concat(
	listOf(plainScripts, func(i int) check { return scriptCheck(fmt.Sprint(i), model.PlainTheme, i) }),
	each(laterThemes, func(th model.Theme) check { return scriptCheck("Of"+th.Name, th, 0) }))

func scriptCheck(name string, th model.Theme, i int) check {
	return check{"ModelScript" + name, inShop(func(s *shop) {
		s.playScript(model.WriteScript(th, *scriptSeed*plainScripts+uint64(i), movesPerScript), 15)
	})}
}

// playScript compares every answer with the model's, and all that is stored after every so many moves.
func (s *shop) playScript(script []model.Move, compareEvery int) (replies []reply) {
	m := model.New()
	ids := []domain.OrderID{{}}
	var played []string
	defer func() {
		if s.Failed() {
			s.Logf("the moves so far:\n%s", strings.Join(played, "\n"))
		}
	}()
	for n, c := range script {
		c.Order = min(c.Order, len(ids)-1) // A draw may have gone another way than the script's author took it to.
		got := s.play(c, ids[c.Order])
		c.Rank = s.rankOf(&got.Order)
		replies, played = append(replies, got), append(played, fmt.Sprintf("%v: %s", c, got.outcome))
		s.is(outcome(m.Play(c)), got)
		if c.Kind == "place" && got.outcome == accepted || got.Placed {
			ids = append(ids, got.Order.ID)
		}
		if got.Order.Version > 0 {
			equal(s, "the order in the answer", s.modelShop().OrderState(got.Order), m.OrderState(slices.Index(ids, got.Order.ID)))
		}
		if got.Stock != nil {
			equal(s, "the item in the answer", s.modelShop().ItemState(*got.Stock), m.ItemState(c.SKU))
		}
		if (len(script)-1-n)%compareEvery == 0 {
			equal(s, "the state", s.state().Comparable(), m.State().Comparable())
			s.expectPlaces(m)
		}
	}
	return replies
}

// play never ends the test.
func (s *shop) play(c model.Move, id domain.OrderID) reply {
	switch c.Kind {
	case "wait":
		s.pass(time.Duration(c.Seconds) * time.Second)
		return reply{outcome: accepted}
	case "release":
		return replyOf(domain.Result{}, s.next().ReleaseHolds(s.ctx))
	case "serve":
		return replyOf(domain.Result{}, errors.Join(s.next().ReleaseHolds(s.ctx), s.next().ServeClaims(s.ctx)))
	}
	return replyOf(s.modelShop().Send(s.ctx, s.next(), c, id))
}

// rankOf reads what chance has given an order in a draw, which is all that the model is told.
func (s *shop) rankOf(o *domain.Order) uint64 {
	if o.Status != domain.Waiting {
		return 0
	}
	found := s.view().load(domain.Keys{Documents: []domain.DocumentKey{{Kind: domain.LineKind, Name: o.Lines[0].SKU}}})
	var line domain.WaitingLine
	for _, d := range found.Documents {
		must(s, "read the line", json.Unmarshal(d.Value, &line))
	}
	return line.ClaimOf(o).Rank
}

func (s *shop) expectPlaces(m *model.Model) {
	for i, o := range s.view().allOrders() {
		ahead, err := s.next().Ahead(s.ctx, s.tenant, &o)
		must(s, "Ahead", err)
		equal(s, fmt.Sprint("the orders ahead of order ", m.Orders()-i), ahead, m.Ahead(m.Orders()-i))
	}
}

func (s *shop) modelShop() model.Shop { return model.Shop{Tenant: s.tenant, Start: s.start} }

func (s *shop) state() model.State {
	v := s.view()
	return s.modelShop().State(v.locations(), v.allStock(s.now()), v.allOrders(), v.allEvents())
}
