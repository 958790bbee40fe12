package simulation

import (
	"fmt"
	"math/rand/v2"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/orderd/orderd/adapters/kv"
	"github.com/orderd/orderd/adapters/memory"
	"github.com/orderd/orderd/internal/testkit/model"
)

const (
	instances = 3
	timeout   = time.Second

	// stepsPerRun is small because the model counts all orders again for each move.
	stepsPerRun   = 500
	retiringSteps = 80 // that follow
	longestStep   = 4 * time.Millisecond
)

// A scenario is all that determines a run.
type scenario struct {
	seed   uint64
	bug    bug
	traced bool
}

// A verdict is what came of a run.
type verdict struct {
	failure    string // the first thing that was wrong, if any
	operations int    // answers that were judged, and expiries
	counts     map[string]int
	trace      []string
}

// The weather changes now and then, because bugs that need a calm stretch hide from a steady storm.
type weather struct {
	clients int

	// These are probabilities.
	faults  float64 // for a commit; a read is spared more often
	mishaps float64 // for a step
	roaming float64 // that a request picks its instance anew
	rush    float64 // that a request is new orders
	repeats float64 // that one of those is not new after all
}

// changeWeather often brings a sale, in which one lane is busy with nothing but new orders. Only then does it guess.
func (r *run) changeWeather() {
	r.weather = weather{
		clients: pick(r, 2, 8, 32), faults: pick(r, 0.05, 0.2, 0.5), mishaps: pick(r, 0.002, 0.02),
		roaming: pick(r, 0.05, 0.5, 1), rush: pick(r, 0.05, 0.3, 0.9), repeats: 0.12,
	}
	switch {
	case r.lines:
		r.weather.rush = 0.02 // It takes many of the author's moves to fill a line and serve it.
	case r.chance(0.4):
		r.weather.clients, r.weather.roaming, r.weather.rush, r.weather.repeats = 6, pick(r, 0, 0.04), 1, 0.03
	}
	r.note("weather", r.weather)
}

// A run is the driver of one scenario. In each step it does one thing, and lets the instances run until they all wait.
type run struct {
	scenario
	random   *rand.Rand
	weather  weather
	skewUnit int64 // by how many seconds a clock can be wrong, at the least
	lines    bool  // whether the theme has waiting orders
	engine   kv.Engine
	start    time.Time
	shops    []*shop

	// mu guards what follows, and all instances, requests and calls. The driver holds it except while it sleeps.
	mu sync.Mutex
	verdict
	step       int
	clockAhead int64 // in seconds
	retiring   bool  // whether the clocks have jumped past the retention

	instances [instances]*instance
	started   []*instance
	favourite int

	calls, newCalls []*call
	callsMade       int

	open         []*request
	requestsSent int
}

func simulate(t *testing.T, s scenario) (v verdict) {
	synctest.Test(t, func(*testing.T) {
		r := newRun(s)
		r.mu.Lock()
		r.drive()
		r.mu.Unlock()
		for _, i := range r.started {
			i.service.Close()
		}
		if r.failure == "" {
			r.judgeAgenda()
		}
		v = r.verdict
	})
	return v
}

func newRun(s scenario) *run {
	r := &run{
		scenario: s, random: rand.New(rand.NewPCG(s.seed, 0)),
		engine: kv.EngineOf(memory.New()), start: time.Now().UTC(),
	}
	r.counts = map[string]int{}
	theme := model.PlainTheme
	if r.chance(0.6) {
		theme = pick(r, model.NewThemes...)
	}
	r.lines = theme.HasLines()
	if !theme.DatesCounts() {
		// What has moved since a count is told by the times of events, which takes clocks that agree.
		r.skewUnit = 1
	}
	// One shop meets the most races. It takes three for two to wait behind a commit, and so share the next.
	for range pick(r, 1, 1, len(tenants)) {
		r.addShop(theme)
	}
	return r
}

func (r *run) drive() {
	for n := range r.instances {
		r.instances[n] = r.startInstance()
	}
	for _, s := range r.shops {
		r.openShop(s)
	}
	r.changeWeather()
	r.actUntil(r.step + stepsPerRun)
	r.outliveAll()
	r.actUntil(r.step + retiringSteps)

	r.weather = weather{}
	r.drain()
	for _, i := range r.instances {
		i.skew = 0
	}
	for _, s := range r.shops {
		r.closeShop(s)
	}
	r.judgeStore()
	for _, i := range r.instances {
		i.crash()
	}
}

func (r *run) actUntil(lastStep int) {
	for r.step < lastStep && r.failure == "" {
		if r.chance(0.005) {
			r.changeWeather()
		}
		r.act()
		r.pass(longestStep)
	}
}

func (r *run) act() {
	switch {
	case r.chance(r.weather.mishaps):
		r.mishap()
	case r.chance(0.5) && r.letGo():
	case len(r.open) < r.weather.clients:
		r.sendSomething()
	case !r.letGo():
		r.pass(timeout / 10) // Everyone waits for a timer, or for a call that is held back.
	}
}

func (r *run) mishap() {
	n := r.random.IntN(instances)
	kind := pick(r, "crash", "clock set", "hang-up", "hang-up", "store stalls")
	r.note(kind, r.instances[n])
	switch kind {
	case "crash":
		r.instances[n].crash()
		r.instances[n] = r.startInstance()
	case "clock set":
		r.instances[n].skew = r.skewUnit * pick[int64](r, -3, -1, 0, 1, 3)
	case "hang-up":
		if len(r.open) > 0 {
			pick(r, r.open...).hangUp()
		}
	case "store stalls":
		r.pass(2 * timeout)
	}
}

// pass ends a step. Time moves by a random number of nanoseconds, so that no two steps' timers are due together.
func (r *run) pass(atMost time.Duration) {
	r.passExactly(1 + time.Duration(r.random.Int64N(int64(atMost))))
}

func (r *run) passExactly(d time.Duration) {
	r.mu.Unlock()
	time.Sleep(d)
	synctest.Wait()
	r.mu.Lock()
	r.step++
	r.admitCalls()
	r.judgeAnswers()
}

// settle goes on until no request or call is left.
func (r *run) settle() {
	const patience = 5000 // steps
	for end := r.step + patience; len(r.open)+len(r.calls) > 0 && r.failure == ""; r.pass(longestStep) {
		r.letGo()
		if r.step == end {
			r.fail("with no new requests, %v and %v do not end", r.open, r.calls)
		}
	}
}

// drain also waits out the lanes, which go on sending a commit after its callers have given up.
func (r *run) drain() {
	r.settle()
	r.passExactly(2 * timeout)
	r.settle()
}

// second is the time on the model's clock.
func (r *run) second() int64 {
	return model.Opening + r.clockAhead + int64(time.Since(r.start)/time.Second)
}

func (r *run) chance(p float64) bool { return r.random.Float64() < p }

func pick[T any](r *run, values ...T) T { return values[r.random.IntN(len(values))] }

// note counts what happened, and traces it.
func (r *run) note(what string, subject any) {
	r.counts[what]++
	if r.traced {
		r.trace = append(r.trace, fmt.Sprintf("step %d, %v: %s: %v", r.step, time.Since(r.start), what, subject))
	}
}

func (r *run) fail(format string, args ...any) {
	if r.failure == "" {
		r.failure = fmt.Sprintf("step %d: ", r.step) + fmt.Sprintf(format, args...)
	}
}
