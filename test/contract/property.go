package contract

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/testkit/model"
)

var scriptSeed = flag.Uint64("contract.seed", 0, "chooses other random scripts for the contract suite")

const (
	plainScripts   = 3
	movesPerScript = 90
)

var laterThemes = slices.Concat(model.NewThemes, model.CartThemes)

// propertyChecks play one random script each. A store of format 1 plays them all too, and must refuse what it cannot keep.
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
		got := s.play(c, ids[c.Order])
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
			equal(s, "the state", s.state(), m.State())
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
	}
	return replyOf(s.modelShop().Send(s.ctx, s.next(), c, id))
}

func (s *shop) modelShop() model.Shop { return model.Shop{Tenant: s.tenant, Start: s.start} }

func (s *shop) state() model.State {
	v := s.view()
	return s.modelShop().State(v.locations(), v.allStock(), v.allOrders(), v.allEvents())
}
