package faults_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"
	"time"
)

const pollInterval = 25 * time.Millisecond

// A run is one setup, under traffic, through all of its faults.
type run struct {
	waiter
	seed   uint64
	random *rand.Rand // for the goroutine of the test alone

	requestTimeout, lockTTL time.Duration
	bait                    *regexp.Regexp // for the taps
	storeFlags              []string       // reach the store with no proxy between
	instances               []*instance
	holder                  holder

	traffic  *traffic
	crowd    *crowd
	follower *follower
	struck   []strike
	suspects []*shelf // those that failed their check
}

// A fault strikes, waits for evidence that it did, and ends.
type fault struct {
	name   string
	strike func(*run)
}

type strike struct {
	Fault string
	Start time.Duration
}

// play returns how many operations it checked, and how many faults struck.
func play(t *testing.T, s setup, seed uint64) (checked, struck int) {
	r := &run{
		waiter: waiter{t}, seed: seed, random: rand.New(rand.NewPCG(seed, clientCount)),
		requestTimeout: 2 * time.Second, lockTTL: time.Second, bait: commitOfOrder,
	}
	faults := r.shuffled(s.start(r))
	t.Cleanup(r.reportFailure)
	r.startFollower()
	stopTraffic := r.startTraffic()
	stopCrowd := r.startCrowd()

	r.awaitHealth()
	for _, f := range faults {
		start := now()
		r.struck = append(r.struck, strike{f.name, start})
		f.strike(r)
		r.awaitHealth()
		t.Logf("%s: over after %v", f.name, (now() - start).Round(100*time.Millisecond))
	}
	lastFaultEnded := now()
	r.awaitEnough()
	t.Logf("enough traffic after %v more", (now() - lastFaultEnded).Round(100*time.Millisecond))
	stopTraffic()
	stopCrowd()

	r.resendUnanswered()
	checked = r.judge(r.closeBooks())
	r.audit()
	t.Logf("%d operations on %d shelves checked: %v", checked, len(r.traffic.shelves), r.traffic.outcomes)
	return checked, len(faults)
}

// awaitHealth restarts nothing: each instance has to recover by itself.
func (r *run) awaitHealth() {
	r.awaitMore(committed, r.instances...)
	for _, in := range r.instances {
		r.awaitOK(in, "/readyz")
	}
	// No shelf can be stocked during an outage, and each one uses many up.
	r.await("shelves", func() error { return atLeast("spares", len(r.traffic.spares), spareShelves-shelvesInUse) })
}

// awaitEnough gives up after so many calls, and not after a time, since rare outcomes come no oftener on a slow machine.
func (r *run) awaitEnough() {
	const mostCalls = 10_000
	for before := r.traffic.calls.Load(); ; r.awaitMore(committed, r.instances...) {
		lacking := errors.Join(r.traffic.enough(), r.crowd.enough())
		if lacking == nil {
			return
		}
		if r.traffic.calls.Load()-before > mostCalls {
			r.t.Fatalf("%d calls after the last fault: %v", mostCalls, lacking)
		}
	}
}

func (r *run) awaitReads() {
	for _, in := range r.instances {
		r.awaitOK(in, "/v1/stock?limit=1")
	}
}

func (r *run) awaitOK(in *instance, path string) {
	r.await(in.String()+" to serve "+path, func() error {
		return send(r.t.Context(), in.URL, message{path: path}).expect(http.StatusOK)
	})
}

// awaitMore waits until each instance has given that kind of answer to a request sent from now on.
func (r *run) awaitMore(kind answerKind, instances ...*instance) {
	r.t.Helper()
	start := now()
	for _, in := range instances {
		r.await(in.String(), func() error {
			if !in.gave(kind, start) {
				return fmt.Errorf("there has been no %s", kind)
			}
			return nil
		})
	}
}

func (r *run) shuffled(faults []fault) []fault {
	r.random.Shuffle(len(faults), func(i, j int) { faults[i], faults[j] = faults[j], faults[i] })
	return faults
}

func (r *run) anyInstance() *instance { return r.instances[r.random.IntN(len(r.instances))] }

func (r *run) others(than *instance) []*instance {
	return slices.DeleteFunc(slices.Clone(r.instances), func(in *instance) bool { return in == than })
}

// reportFailure saves the run in a folder that outlives the test.
func (r *run) reportFailure() {
	if !r.t.Failed() {
		return
	}
	dir, err := os.MkdirTemp("", "orderd-history-")
	r.must(err)
	r.t.Logf("ORDERD_SEED=%d repeats this run, whose faults were %v. Its history is in %s", r.seed, r.struck, dir)

	histories := map[string][]call{}
	for _, s := range r.traffic.shelves {
		histories[s.name] = s.history
	}
	saved, err := json.MarshalIndent(object{"seed": r.seed, "faults": r.struck, "shelves": histories, "events": r.follower.seen}, "", " ")
	r.must(errors.Join(err, os.WriteFile(filepath.Join(dir, "history.json"), saved, 0o600)))
	for _, in := range r.instances {
		r.must(os.WriteFile(filepath.Join(dir, fmt.Sprintf("instance%d.log", in.index)), []byte(in.Log()), 0o600))
	}
	for _, s := range r.suspects {
		r.must(draw(s.layout, s.history, filepath.Join(dir, s.name+".html")))
	}
}

// A waiter waits on conditions, never for a set time, so a slow machine only makes a test longer.
type waiter struct{ t *testing.T }

// retry returns the last error of a check that has not passed within patience.
func (w waiter) retry(check func() error) error {
	for deadline := time.Now().Add(patience); ; time.Sleep(pollInterval) {
		if err := check(); err == nil || time.Now().After(deadline) {
			return err
		}
	}
}

func (w waiter) await(what string, check func() error) {
	w.t.Helper()
	if err := w.retry(check); err != nil {
		w.t.Fatalf("waited %v for %s: %v", patience, what, err)
	}
}

func (w waiter) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func atLeast(what string, got, want int) error {
	if got < want {
		return fmt.Errorf("%d %s, and %d are needed", got, what, want)
	}
	return nil
}
