// Package breaker leaves a failing node alone until it answers again, so that
// requests fail at once and do not each wait for their deadline.
package breaker

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"go.opentelemetry.io/otel/metric"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/process/metrics"
	"github.com/orderd/orderd/internal/process/pause"
	"github.com/orderd/orderd/ports"
)

// ErrOpen is the error of a call that was not made.
var ErrOpen = errors.New("the node is failing, and is left alone until it answers a probe")

const (
	failuresToOpen = 3
	probeInterval  = 200 * time.Millisecond
	probeTimeout   = time.Second
)

// A Breaker opens after three failures in a row. It then probes its node in the
// background, so that no caller's request is spent on finding out.
type Breaker struct {
	node  string
	label metric.MeasurementOption
	probe func(context.Context) error

	// shared says that failures may be one tenant's own, so only a probe that fails too opens the breaker.
	shared bool

	failures atomic.Int32
	tripped  atomic.Bool // whether it is probing
	open     atomic.Bool

	mu      sync.Mutex // orders the start of a prober with Close
	life    context.Context
	end     context.CancelFunc
	probing sync.WaitGroup
}

// New returns a closed breaker. The node's name becomes a metric label, so it comes from a small set.
func New(node string, probe func(context.Context) error) *Breaker {
	b := &Breaker{node: node, label: metrics.Label("node", node), probe: probe}
	b.life, b.end = context.WithCancel(context.Background())
	metrics.OpenBreakers.Add(b.life, 0, b.label)
	return b
}

// newShared is [New] for a node that many tenants share. One of them, whose own calls fail or time out, cannot shut the others out.
func newShared(node string, probe func(context.Context) error) *Breaker {
	b := New(node, probe)
	b.shared = true
	return b
}

// Do makes the call unless the breaker is open. Any error counts as a failure
// of the node, except a caller hanging up and an answer: a refusal, a lost race, a full store or a damaged record.
func (b *Breaker) Do(call func() error) error {
	if b.open.Load() {
		return ErrOpen
	}
	err := call()
	b.note(err)
	return err
}

func (b *Breaker) note(err error) {
	switch {
	case answered(err):
		b.failures.Store(0)
	case errors.Is(err, context.Canceled):
	default:
		failures := b.failures.Add(1)
		if failures >= failuresToOpen && b.tripped.CompareAndSwap(false, true) {
			b.trip(err)
		}
	}
}

func answered(err error) bool {
	_, refused := errors.AsType[*domain.Refusal](err)
	return err == nil || refused || errors.Is(err, ports.ErrFull) || errors.Is(err, ports.ErrDamaged) ||
		errors.Is(err, ports.ErrLostRace)
}

// Close stops probing.
func (b *Breaker) Close() {
	b.mu.Lock()
	b.end()
	b.mu.Unlock()
	b.probing.Wait()
}

func (b *Breaker) trip(cause error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.open.Store(!b.shared)
	if b.life.Err() != nil {
		return
	}
	b.probing.Go(func() {
		if !b.shared || !b.answers() {
			b.awaitRecovery(cause)
		}
		b.failures.Store(0)
		b.open.Store(false)
		b.tripped.Store(false)
	})
}

func (b *Breaker) answers() bool {
	ctx, cancel := context.WithTimeout(b.life, probeTimeout)
	defer cancel()
	return answered(b.probe(ctx))
}

func (b *Breaker) awaitRecovery(cause error) {
	b.open.Store(true)
	slog.Warn("leaving a failing node alone", "node", b.node, "error", cause)
	metrics.OpenBreakers.Add(b.life, 1, b.label)
	defer metrics.OpenBreakers.Add(context.Background(), -1, b.label)
	for pause.For(b.life, probeInterval) == nil {
		if b.answers() {
			slog.Info("a node answers again", "node", b.node)
			return
		}
	}
}
