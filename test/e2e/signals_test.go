package e2e_test

import (
	"net"
	"strings"
	"syscall"
	"testing"

	"github.com/orderd/orderd/internal/testkit/testbed"
)

func TestSIGHUPDuringStartUpWaitsForIt(t *testing.T) {
	t.Parallel()
	redis, address := testbed.Redis(t), testbed.FreeAddr(t)
	redis.Pause()
	// orderd listens before it opens its store, where it then waits.
	server := testbed.Start(t, testbed.Command{
		Path: testbed.Binary(t), Dir: t.TempDir(),
		Args: []string{"serve", "--listen", address, "--backend", "redis", "--redis-url", redis.URL},
		Ready: func(string) error {
			conn, err := net.Dial("tcp", address)
			if err != nil {
				return err
			}
			return conn.Close()
		},
	})
	server.Signal(syscall.SIGHUP)
	redis.Resume()
	testbed.Until(t, "orderd takes the signal", func() bool {
		return !server.Running() || strings.Contains(server.Log(), "SIGHUP reads the keys file")
	})
	caller{t: t, url: "http://" + address}.get("/healthz").want(200)
}

func TestAFailedReloadOfTheKeysShowsUntilOneSucceeds(t *testing.T) {
	t.Parallel()
	s, c := startKeyed(t, "--backend", "memory")
	good := s.readFile()
	scrapeMetrics(c).want(t, map[string]float64{"orderd_keys_reload_failed": 0})
	s.writeFile("[")
	s.hangUp("the keys stay as they were")
	scrapeMetrics(c).want(t, map[string]float64{"orderd_keys_reload_failed": 1})
	s.writeFile(good)
	s.hangUp("read the keys file again")
	scrapeMetrics(c).want(t, map[string]float64{"orderd_keys_reload_failed": 0})
}

func TestADrainingInstanceIsUnreadyAndStillServes(t *testing.T) {
	t.Parallel()
	api := serve(t, "--backend", "memory", "--drain-delay", "10s")
	api.awaitReady()
	api.Signal(syscall.SIGTERM)
	testbed.Until(t, "orderd is not ready", func() bool { return api.get("/readyz").status != 200 })
	api.get("/readyz").refused(503, "unavailable")
	api.put("/v1/stock/A", `{"on_hand": 5}`).want(200)
	if code := api.Wait(); code != 0 {
		t.Errorf("orderd exited with %d", code)
	}
}
