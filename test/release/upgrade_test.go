package release_test

import (
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/orderd/orderd/internal/testkit/testbed"
)

const tenant = "shop"

// eachRelease runs a test in parallel for each release that today's must upgrade.
func eachRelease(t *testing.T, test func(*testing.T, testbed.Release)) {
	for name, release := range map[string]testbed.Release{"release 1": testbed.Release1, "release 2": testbed.Release2} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, release)
		})
	}
}

func TestWhatAReleaseStoredCarriesOn(t *testing.T) {
	for name, newBackend := range map[string]func(*testing.T) backend{
		"embedded": onEmbedded, "redis": onRedis, "mysql": onMySQL, "etcd": onEtcd,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			eachRelease(t, func(t *testing.T, release testbed.Release) {
				var s *oldShop
				if release == testbed.Release1 { // Only its stores have indexes to fill.
					s = crashedInMidUpgrade(t, newBackend)
				} else {
					s = runOn(t, release, newBackend(t))
					s.expectReadWithoutChange()
				}
				today.succeed(t, "", "audit", s.flags...)
				s.expectServed(s.backend)

				_, stderr, exitCode := s.old(t, "", append([]string{"serve"}, s.with("--listen", testbed.FreeAddr(t))...)...)
				if exitCode == 0 || !strings.Contains(stderr, "upgrade orderd") {
					t.Errorf("the old release exits %d on the upgraded store: %s", exitCode, stderr)
				}
			})
		})
	}
}

func TestAReleasesDumpIsRestored(t *testing.T) {
	t.Parallel()
	eachRelease(t, func(t *testing.T, release testbed.Release) {
		s, target := runOn(t, release, onEmbedded(t)), onEmbedded(t)
		today.succeed(t, s.old.succeed(t, "", "dump", s.flags...), "restore", target.flags...)
		if state := target.indexState(t, tenant); state.Unindexed != 0 {
			t.Errorf("the restore left the indexes at %+v", state)
		}
		s.expectServed(target)

		_, stderr, exitCode := s.old(t, today.succeed(t, "", "dump", target.flags...), "restore")
		if exitCode == 0 || !strings.Contains(stderr, "upgrade orderd") {
			t.Errorf("the old release exits %d on today's dump: %s", exitCode, stderr)
		}
	})
}

// crashedInMidUpgrade begins again if a busy machine delayed the kill until the upgrade was over.
func crashedInMidUpgrade(t *testing.T, newBackend func(*testing.T) backend) *oldShop {
	for range 5 {
		s := runOn(t, testbed.Release1, newBackend(t))
		s.expectReadWithoutChange()
		if left := s.crashUntilUpgradeBegins(); left > 0 {
			t.Logf("the last kill left %d events to index", left)
			return s
		}
	}
	t.Fatal("every upgrade was over before the kill: raise bulkOrders")
	return nil
}

// An oldShop is a store and a keys file that an earlier release wrote. No instance is running.
type oldShop struct {
	t   *testing.T
	old runner
	backend
	keysFile, apiKey string
	past             *past
}

func runOn(t *testing.T, release testbed.Release, b backend) *oldShop {
	s := &oldShop{t: t, old: release.Run, backend: b, keysFile: filepath.Join(t.TempDir(), "keys.yaml")}
	s.apiKey = strings.TrimSpace(s.old.succeed(t, "", "key new", "--tenant", tenant, "--keys-file", s.keysFile))
	old := release.Orderd(t, s.with("--keys-file", s.keysFile)...)
	s.past = makePast(client{t, old.URL, s.apiKey})
	stop(t, old)
	return s
}

func stop(t *testing.T, instance *testbed.OrderdServer) {
	t.Helper()
	instance.Signal(syscall.SIGTERM)
	if exitCode := instance.Wait(); exitCode != 0 {
		t.Fatalf("orderd exits %d", exitCode)
	}
}

// expectReadWithoutChange has the old release dump the store before and after today's audit and dump.
func (s *oldShop) expectReadWithoutChange() {
	before := records(s.old.succeed(s.t, "", "dump", s.flags...))
	today.succeed(s.t, "", "audit", s.flags...)
	if got := records(today.succeed(s.t, "", "dump", s.flags...)); got != before {
		s.t.Errorf("today's dump has other records than the old release's: %d bytes, and %d", len(got), len(before))
	}
	if records(s.old.succeed(s.t, "", "dump", s.flags...)) != before {
		s.t.Error("the old release finds other records after today's audit and dump")
	}
}

// records returns a dump's lines in a fixed order, without the header and the trailer.
// It also leaves out a price of 0, which format 1 does not write.
func records(dump string) string {
	lines := strings.Split(strings.TrimSpace(strings.ReplaceAll(dump, `,"unit_price":0`, "")), "\n")
	lines = lines[1 : len(lines)-1]
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}

// crashUntilUpgradeBegins kills instances ever later in their start, and then ever later
// in their work on the indexes, until one has committed. It returns the events left to index.
func (s *oldShop) crashUntilUpgradeBegins() uint64 {
	var fillTime time.Duration
	for round := range 20 {
		instance := testbed.Start(s.t, testbed.Command{
			Path:  testbed.Binary(s.t),
			Args:  append([]string{"serve"}, s.with("--keys-file", s.keysFile, "--listen", testbed.FreeAddr(s.t))...),
			Env:   []string{},
			Ready: func(string) error { return nil },
		})
		filling := func() bool { return strings.Contains(instance.Log(), "filling the indexes") }
		life := min(time.Minute, 20*time.Millisecond<<round)
		for end := time.Now().Add(life); time.Now().Before(end) && !filling(); {
			time.Sleep(time.Millisecond)
		}
		if filling() {
			time.Sleep(fillTime)
			fillTime = 2*fillTime + 10*time.Millisecond
		}
		instance.Kill()
		if s.freeLocks != nil {
			s.freeLocks()
		}
		if state := s.indexState(s.t, tenant); state.Stored {
			return state.Unindexed
		}
	}
	s.t.Fatal("no instance began the upgrade")
	return 0
}

func (s *oldShop) expectServed(b backend) {
	instance := testbed.Orderd(s.t, b.with("--keys-file", s.keysFile)...)
	c := client{s.t, instance.URL, s.apiKey}
	s.past.expectFound(c)
	s.past.expectRemembered(c)
	c.awaitIndexes()
	s.past.expectFound(c)
	s.past.expectIndexed(c)
	s.past.carryOn(c)
	stop(s.t, instance)
	today.succeed(s.t, "", "audit", b.flags...)
}
