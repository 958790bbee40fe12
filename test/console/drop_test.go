package console_test

import (
	"os"
	"strings"
	"testing"

	"github.com/orderd/orderd/internal/testkit/testbed"
)

// visitDrop starts a command that serves examples/drop, and opens its page. Unlike the console, that page calls another origin.
func visitDrop(t *testing.T, command testbed.Command) (*page, *testbed.Process) {
	address := testbed.FreeAddr(t)
	command.Args = append(command.Args, "-listen", address)
	command.Env = append(append(os.Environ(), "CGO_ENABLED=0"), command.Env...)
	command.Dir, command.Forks = "../../examples/drop", true
	command.Ready = func(log string) error {
		if !strings.Contains(log, "the storefront is at") {
			return os.ErrNotExist
		}
		return nil
	}
	storefront := testbed.Start(t, command)
	p := &page{t: t, tab: newTab(t), shop: &shop{t: t, OrderdServer: &testbed.OrderdServer{URL: "http://" + address}}}
	p.visit("/")
	return p, storefront
}

func TestAVisitorOfTheDropWatchesTheirPlaceAndPays(t *testing.T) {
	t.Parallel()
	s := &shop{t: t, OrderdServer: testbed.Orderd(t, "--backend", "memory")}
	p, _ := visitDrop(t, testbed.Command{
		Path: "go", Args: []string{"run", ".", "-crowd", "0", "-units", "0", "-opens-in", "1h"}, Env: []string{"ORDERD_URL=" + s.URL},
	})
	p.see("Opens in")
	p.click("Join the line")
	p.see("You are in the draw")
	p.click("Leave")
	p.see("You have left the line")

	s.put("/v1/stock/DROP-CAP", `{"sale_starts_at": ""}`)
	rival := s.post("/v1/orders", `{"external_ref": "rival", "customer_id": "rival", "wait_seconds": 3600,
		"lines": [{"sku": "DROP-CAP", "quantity": 1}]}`).field("id")
	p.click("Join the line")
	p.see("Sold out", "1 ahead of you")
	p.reload()
	p.see("1 ahead of you")
	s.put("/v1/stock/DROP-CAP", `{"on_hand": 1}`)
	p.see("You are next", "All are in carts")
	s.post("/v1/orders/"+rival+"/cancel", `{}`)
	p.see("It is your turn", "Held for")
	p.click("Check out")
	p.click("Pay €35")
	p.see("It is yours", "Sold out")
	s.get("/v1/orders?status=paid").has(`"total":3500`)
}

func TestOneCommandRunsTheDropWithACrowd(t *testing.T) {
	t.Parallel()
	p, storefront := visitDrop(t, testbed.Command{
		Path: "sh", Args: []string{"run.sh", testbed.Binary(t), "-crowd", "4", "-units", "2", "-opens-in", "2s"},
		Env: []string{"ORDERD_LISTEN=" + testbed.FreeAddr(t), "TMPDIR=" + t.TempDir()},
	})
	p.click("Join the line")
	p.click("Check out")
	p.click("Pay €35")
	p.see("It is yours", "Sold out")
	if log := storefront.Log(); strings.Contains(log, "simulated visitor") {
		t.Errorf("the crowd met errors:\n%s", log)
	}
}
