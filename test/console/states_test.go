package console_test

import (
	"testing"

	"github.com/orderd/orderd/internal/testkit/testbed"
)

func TestLoadingIsNotTakenForEmpty(t *testing.T) {
	t.Parallel()
	s := openShop(t)
	p := s.browse("/console/locations")
	p.see("Yes")
	for list, empty := range map[string]string{"Orders": "No orders yet", "Stock": "No items yet", "Overview": "Your shop is empty"} {
		s.Pause()
		p.click(list)
		p.isTitled(list)
		await[bool](p, "show that it is loading", `() => !!document.querySelector("[role=status][aria-label=Loading]")`)
		p.miss(empty)
		s.Resume()
		p.see(empty)
	}
}

func TestAnOutageLooksLikeOneAndKeepsWhatWasTyped(t *testing.T) {
	t.Parallel()
	s := &shop{t: t, OrderdServer: testbed.Orderd(t)} // The default store outlives a restart.
	s.put("/v1/stock/MUG", `{"on_hand": 10}`)
	s.placeOrder("cart-1", "ada", "MUG", 2)
	watching, typing := s.browse("/console"), s.browse("/console/stock/MUG")
	watching.charts("Placed", "1")
	typing.click("Recount")
	typing.fill("Units counted", "12")
	s.Kill()

	watching.see("this may be out of date")
	watching.charts("Placed", "1")
	watching.look("outage-stale")
	watching.click("Orders")
	watching.see("Trying again")
	watching.miss("No orders yet", "out of date")
	watching.look("outage")
	typing.click("Save count")
	typing.see("orderd did not confirm this")
	typing.holds("Units counted", "12")

	s.Restart()
	watching.lists("cart-1")
	typing.click("Save count")
	typing.figure("On hand", "12")
}

func TestEveryPageSoonShowsAServiceThatHangs(t *testing.T) {
	t.Parallel()
	s := openShop(t)
	events, files := s.browse("/console/events"), s.browse("/console/files")
	events.see("Live")
	files.see("Drop a stock file")
	s.Pause()
	for _, p := range []*page{events, files} {
		p.see("orderd is not answering")
	}
	events.miss("Live")
	s.Resume()
	events.see("Live")
	files.miss("orderd is not answering")
}
