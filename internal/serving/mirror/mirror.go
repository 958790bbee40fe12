// Package mirror follows a store's feeds of events, and keeps its orders and
// stock in MySQL tables that people can query.
//
// An event says which records changed, and the mirror copies them from the
// store. Each of its transactions holds the tenant's bookmark, so any
// number of instances can take part. What cannot be copied, differs on a later
// check or was lost by the store becomes a task.
package mirror

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/process/background"
	"github.com/orderd/orderd/internal/process/fifo"
	"github.com/orderd/orderd/internal/process/metrics"
	"github.com/orderd/orderd/internal/process/syncmap"
	"github.com/orderd/orderd/internal/storage/chore"
	"github.com/orderd/orderd/internal/storage/sqldb"
	"github.com/orderd/orderd/ports"
)

// DefaultDelay is how old a task is before the worker takes it.
const DefaultDelay = 30 * time.Second

const (
	followInterval   = 250 * time.Millisecond
	lagInterval      = time.Second
	shortestInterval = 10 * time.Millisecond

	// startTimeout bounds how long a silent MySQL can hold up the start of the service.
	startTimeout       = 3 * time.Second
	transactionTimeout = 15 * time.Second
)

// Config says where the mirror is.
type Config struct {
	DSN       string
	Namespace string
	TLS       *tls.Config

	// MaxConnections is [sqlstore.DefaultConnections] if 0.
	MaxConnections int

	// AcceptDataLoss allows a server that can lose what retention has removed from the store.
	AcceptDataLoss bool

	// Delay is [DefaultDelay] if 0. The worker's retries and the rolling check keep pace with it.
	Delay time.Duration

	// Commits, if set, is the handle that the instance's other commits go through. The agenda is then kept through it too.
	Commits ports.Store
}

// A Mirror is one instance's part in keeping the tables.
type Mirror struct {
	*tables
	store   ports.Store
	delay   time.Duration
	started time.Time

	prepared       atomic.Bool
	everPrepared   atomic.Bool
	tablesMayBeNew atomic.Bool // set each time that they are prepared, until the check has listed the tenants again

	agenda          *chore.Agenda
	followSlots     *fifo.Slots
	cachedBookmarks *lru.Cache[domain.Tenant, cachedBookmark]
	behindSince     syncmap.Map[domain.Tenant, time.Time] // on this machine's clock
}

// Open refuses a malformed DSN and tables in a newer format. If MySQL is out of
// reach it only warns, and [Mirror.Run] keeps trying. The store stays the caller's to close.
func Open(ctx context.Context, config Config, store ports.Store) (*Mirror, error) {
	if config.Delay < 0 {
		return nil, errors.New("the compensation delay must not be negative")
	}
	tables, err := openTables(config)
	if err != nil {
		return nil, err
	}
	m := &Mirror{
		tables:      tables,
		store:       store,
		delay:       cmp.Or(config.Delay, DefaultDelay),
		started:     time.Now(),
		agenda:      chore.NewAgenda(cmp.Or(config.Commits, store), time.Now, transactionTimeout), // Any clock will do: new events are due at once.
		followSlots: fifo.NewSlots(tenantsAtOnce, transactionTimeout),
	}
	m.cachedBookmarks, _ = lru.New[domain.Tenant, cachedBookmark](maxCachedBookmarks) // It fails only for a size below 1.
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	err = m.prepare(ctx)
	switch {
	case errors.Is(err, ports.ErrNewerFormat):
		_ = m.Close()
		return nil, err
	case err != nil:
		slog.WarnContext(ctx, "the mirror is unavailable: orders go on, and it will catch up", "error", err)
	}
	return m, nil
}

var errUnprepared = errors.New("the mirror's tables are out of reach")

func (m *Mirror) prepare(ctx context.Context) error {
	if m.prepared.Load() {
		return nil
	}
	err := m.db.Prepare(ctx, m.prefix, migrations)
	if err == nil {
		m.tablesMayBeNew.Store(true)
		m.everPrepared.Store(true)
		m.prepared.Store(true)
	}
	return err
}

// Run keeps the tables until ctx ends. What fails is logged, and tried again.
func (m *Mirror) Run(ctx context.Context) {
	metrics.MirrorForks.Add(ctx, 0) // An alert on an increase needs a first sample to compare with.
	var duties sync.WaitGroup
	repeat := func(name string, interval time.Duration, duty func(context.Context) error) {
		explained := func(ctx context.Context) error { return sqldb.Explain(duty(ctx)) }
		duties.Go(func() { background.Repeat(ctx, max(interval, shortestInterval), explained, "chore", name) })
	}
	repeat("reach the mirror's tables", followInterval, m.prepare)
	repeat("work on the mirror's tasks", m.delay/6, m.compensate)
	repeat("measure the mirror's lag", lagInterval, m.recordLag)
	duties.Go(func() { m.agenda.Serve(ctx, m.followDuty()) })
	duties.Go(func() { m.agenda.GoRound(ctx, m.checkRound()) })
	duties.Wait()
}
