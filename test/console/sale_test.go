package console_test

import (
	"fmt"
	"testing"
)

func (s *shop) joinLine(reference string) string {
	s.t.Helper()
	return s.post("/v1/orders", fmt.Sprintf(`{"external_ref": %q, "customer_id": %[1]q, "wait_seconds": 600,
		"lines": [{"sku": "DROP", "quantity": 1}]}`, reference)).field("id")
}

func (p *page) showsSale(waiting, unpaid, paid, left string) {
	p.t.Helper()
	for label, value := range map[string]string{"Waiting": waiting, "Unpaid": unpaid, "Paid": paid, "Left": left} {
		p.figure(label, value)
	}
}

func TestASaleIsStartedPausedAndStopped(t *testing.T) {
	t.Parallel()
	s := openShop(t, onRedis(t)...)
	s.put("/v1/stock/DROP", `{"name": "Rare beans", "on_hand": 2, "waiting_limit": 10, "sale_starts_at": "2099-01-01T00:00:00Z"}`)
	first, second := s.joinLine("fan-1"), s.joinLine("fan-2")
	p := s.browse("/console/orders/" + first)
	p.see("Its place is drawn")
	p.click("DROP")
	p.click("Watch its sale")
	p.isTitled("Sale of Rare beans")
	p.showsSale("2", "0", "0", "2")

	p.send(button("Start"))
	p.showsSale("0", "2", "0", "0")
	s.post("/v1/orders/"+first+"/pay", `{}`)
	s.joinLine("fan-3")
	last := s.joinLine("fan-4")
	p.showsSale("2", "1", "1", "0")
	p.paints("--info")
	p.look("sale")

	p.send(button("Pause"))
	p.see("Paused")
	s.post("/v1/orders/"+second+"/cancel", `{}`)
	p.showsSale("2", "0", "1", "1")
	p.send(button("Start"))
	p.showsSale("1", "1", "1", "0")

	p.send(button("Stop"))
	p.see("Sale ended")
	p.showsSale("0", "1", "1", "0")
	s.get("/v1/orders/" + last).has(`"status":"expired"`)
}

func TestTwoPeopleAtOneSale(t *testing.T) {
	t.Parallel()
	r := openRivals(t)
	r.put("/v1/stock/DROP", `{"on_hand": 2}`)
	const page, read = "/console/stock/DROP/sale", "/v1/stock/DROP"
	for _, c := range []rivalry{
		{"stop", page, button("Stop"), button("Pause"), "This has changed", read, []string{`"upcoming"`}},
		{"start", page, button("Start"), button("Start"), "This has changed", read, []string{`"availability":"available"`}},
		{"pause", page, button("Pause"), button("Stop"), "This has changed", read, []string{`"ended"`}},
	} {
		r.play(c)
	}
}
