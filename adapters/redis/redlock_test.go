package redis_test

import (
	"context"
	"crypto/tls"
	"errors"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	goredis "github.com/redis/go-redis/v9"

	"github.com/orderd/orderd/adapters/redis"
	"github.com/orderd/orderd/internal/storage/breaker"
	"github.com/orderd/orderd/internal/testkit/testbed"
	"github.com/orderd/orderd/ports"
)

const redlockKey = "orderd:lock:shop"

// A redlockSite is five nodes, and a deadline that no test comes near.
type redlockSite struct {
	testing.TB
	ctx   context.Context
	nodes []*testbed.RedisServer
	urls  []string
}

func newRedlockSite(t testing.TB) *redlockSite {
	s := &redlockSite{TB: t, nodes: testbed.RedlockNodes(t)}
	for _, node := range s.nodes {
		s.urls = append(s.urls, node.URL)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	t.Cleanup(cancel)
	s.ctx = ctx
	return s
}

func (s *redlockSite) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *redlockSite) open(ttl time.Duration) ports.Lock {
	s.Helper()
	l, err := redis.OpenRedLock(s.ctx, redis.RedLockConfig{Nodes: s.urls, TTL: ttl})
	s.must(err)
	s.Cleanup(func() { s.must(l.Close()) })
	return l
}

func (s *redlockSite) client(node int) *goredis.Client {
	client := goredis.NewClient(&goredis.Options{Addr: s.nodes[node].Addr})
	s.Cleanup(func() { client.Close() })
	return client
}

func (s *redlockSite) touch(l ports.Lock) error {
	return testbed.Holding(s.ctx, l, "shop", func(context.Context) error { return nil })
}

func TestRedLockOpenSaysWhatIsWrong(t *testing.T) {
	node, nobody := testbed.RedlockNode(t), "redis://:hunter2@"+testbed.FreeAddr(t)
	for want, config := range map[string]redis.RedLockConfig{
		"has no nodes":   {},
		"is not a URL":   {Nodes: []string{"redis://:hunter2@host:port"}},
		"listed twice":   {Nodes: []string{node.URL + "/0", node.URL + "/1"}},
		"are one server": {Nodes: []string{node.URL, "redis://" + testbed.Proxy(t, node.Addr).Addr}},
		"no quorum":      {Nodes: []string{node.URL, nobody}},
		"at least 100ms": {Nodes: []string{node.URL}, TTL: time.Millisecond},
		"namespace":      {Nodes: []string{node.URL}, Namespace: "a:b"},
	} {
		_, err := redis.OpenRedLock(t.Context(), config)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("got %v, want one line with %q and no password", err, want)
		}
	}
}

func TestRedLockOfOneNodeWithPasswordAndTLS(t *testing.T) {
	certs, addr := testbed.Certs(t), testbed.FreeAddr(t)
	_, port, _ := strings.Cut(addr, ":")
	testbed.Redis(t, "--tls-port", port, "--tls-cert-file", certs.Cert, "--tls-key-file", certs.Key, "--tls-auth-clients", "no", "--requirepass", "hunter2", "--appendonly", "no")
	config := redis.RedLockConfig{Nodes: []string{"rediss://:hunter2@" + addr}, TLS: &tls.Config{RootCAs: certs.Pool}}
	l, err := redis.OpenRedLock(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	defer l.Close()
	errWork := errors.New("the work's own error")
	if err := testbed.Holding(t.Context(), l, "shop", func(context.Context) error { return errWork }); !errors.Is(err, errWork) {
		t.Errorf("got %v, want %v", err, errWork)
	}
	config.Nodes = []string{"rediss://:wrong@" + addr}
	if _, err := redis.OpenRedLock(t.Context(), config); err == nil || !strings.Contains(err.Error(), "WRONGPASS") {
		t.Errorf("got %v, want the password refused", err)
	}
}

// Each instance asks again at once until all have had their share, so one that starved would never finish.
func TestRedLockHasOneHolderStarvesNobodyAndLeavesNoKey(t *testing.T) {
	const instances, share = 3, 100
	s := newRedlockSite(t)
	var (
		holders, served, longestRun, run, last atomic.Int32
		rivals                                 sync.WaitGroup
	)
	// All are open before any starts, or the first would run on with no rival.
	locks := [instances]ports.Lock{s.open(time.Hour), s.open(time.Hour), s.open(time.Hour)}
	for i := range int32(instances) {
		rivals.Go(func() {
			for holds := 1; served.Load() < instances && !t.Failed(); holds++ {
				err := testbed.Holding(s.ctx, locks[i], "shop", func(context.Context) error {
					defer holders.Add(-1)
					if holders.Add(1) > 1 {
						return errors.New("two hold the lock")
					}
					if last.Swap(i) != i {
						run.Store(0)
					}
					longestRun.Store(max(longestRun.Load(), run.Add(1)))
					time.Sleep(2 * time.Millisecond)
					return nil
				})
				if err != nil {
					t.Error(err)
				}
				if holds == share {
					served.Add(1)
				}
			}
		})
	}
	rivals.Wait()
	if longestRun.Load() > 2*share {
		t.Errorf("one instance held the lock %d times in a row", longestRun.Load())
	}
	for i := range s.nodes {
		client := s.client(i)
		testbed.Until(t, "the keys are gone", func() bool { return client.Exists(s.ctx, redlockKey).Val() == 0 })
	}
}

func TestRedLockWatchdogKeepsTheLockPastItsTTL(t *testing.T) {
	t.Parallel()
	const ttl = 4 * time.Second
	s := newRedlockSite(t)
	holder, rival := s.open(ttl), s.open(ttl)
	s.must(testbed.Holding(s.ctx, holder, "shop", func(work context.Context) error {
		ctx, cancel := context.WithTimeout(s.ctx, ttl+ttl/4)
		defer cancel()
		if err := testbed.Holding(ctx, rival, "shop", func(context.Context) error { return nil }); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("the rival got %v, want to wait until its deadline", err)
		}
		return work.Err()
	}))
}

func TestRedLockWatchdogCancelsTheWork(t *testing.T) {
	t.Parallel()
	for reason, c := range map[string]struct {
		ttl   time.Duration
		fault func(*testbed.RedisServer)
	}{
		"3 renewals in a row failed": {6 * time.Second, (*testbed.RedisServer).Kill},
		"its validity ran out":       {time.Second, (*testbed.RedisServer).Pause},
	} {
		t.Run(reason, func(t *testing.T) {
			s := newRedlockSite(t)
			err := testbed.Holding(s.ctx, s.open(c.ttl), "shop", func(ctx context.Context) error {
				for _, node := range s.nodes[:3] {
					c.fault(node)
				}
				<-ctx.Done()
				return ctx.Err()
			})
			if !errors.Is(err, context.Canceled) || !strings.Contains(err.Error(), reason) {
				t.Fatalf("got %v, want work cancelled because %s", err, reason)
			}
		})
	}
}

func TestRedLockOfADeadHolderLapses(t *testing.T) {
	t.Parallel()
	const ttl = time.Second
	s := newRedlockSite(t)
	dying, err := redis.OpenRedLock(s.ctx, redis.RedLockConfig{Nodes: s.urls, TTL: ttl})
	s.must(err)
	s.must(testbed.Holding(s.ctx, dying, "shop", func(context.Context) error {
		for i := range s.nodes {
			if left := s.client(i).PTTL(s.ctx, redlockKey).Val(); left == -1 || left > ttl {
				t.Errorf("the key on node %d lasts %v, want at most %v", i, left, ttl)
			}
		}
		s.must(dying.Close()) // From here on it can neither renew nor release.
		return s.touch(s.open(ttl))
	}))
}

// If each hold waited out the hung node's timeout, they would not all fit into the site's deadline.
func TestRedLockGoesOnWithANodeDeadAndAnotherHung(t *testing.T) {
	s := newRedlockSite(t)
	s.nodes[0].Kill()
	l, healthy := s.open(0), s.client(4)
	s.nodes[1].Pause()
	connections := func() int {
		n, err := strconv.Atoi(healthy.InfoMap(s.ctx, "stats").Item("Stats", "total_connections_received"))
		s.must(err)
		return n
	}
	s.must(s.touch(l))
	goroutines, before := runtime.NumGoroutine(), connections()
	for range 500 {
		s.must(s.touch(l))
		if grown := runtime.NumGoroutine() - goroutines; grown > 50 {
			t.Fatalf("%d goroutines have piled up", grown)
		}
	}
	if after := connections(); after > before+10 {
		t.Errorf("a healthy node has gone from %d connections to %d", before, after)
	}
	s.must(l.Ping(s.ctx))
}

func TestRedLockWithoutAQuorumFailsAtOnceAndRecovers(t *testing.T) {
	t.Parallel()
	s := newRedlockSite(t)
	l := s.open(0)
	s.nodes[0].Pause()
	s.nodes[1].Pause()
	s.nodes[2].Pause()
	testbed.Until(t, "the breakers are open", func() bool {
		err := s.touch(l)
		if err == nil || !strings.Contains(err.Error(), "no quorum") {
			t.Fatalf("got %v, want no quorum", err)
		}
		return errors.Is(err, breaker.ErrOpen)
	})
	if l.Ping(s.ctx) == nil {
		t.Error("Ping passes without a quorum")
	}
	s.nodes[0].Restart()
	testbed.Until(t, "there is a quorum", func() bool { return l.Ping(s.ctx) == nil })
	s.must(s.touch(l))
}

func TestRedLockCountsANodeThatTakesNoWritesAsDown(t *testing.T) {
	t.Parallel()
	_, nobody, _ := strings.Cut(testbed.FreeAddr(t), ":")
	for refusal, c := range map[string]struct{ fault, cure []any }{
		"OOM":      {[]any{"CONFIG", "SET", "maxmemory", 1}, []any{"CONFIG", "SET", "maxmemory", 0}},
		"READONLY": {[]any{"REPLICAOF", "127.0.0.1", nobody}, []any{"REPLICAOF", "NO", "ONE"}},
	} {
		t.Run(refusal, func(t *testing.T) {
			s := newRedlockSite(t)
			l := s.open(0)
			for node := range 3 {
				s.must(s.client(node).Do(s.ctx, c.fault...).Err())
			}
			if _, err := redis.OpenRedLock(s.ctx, redis.RedLockConfig{Nodes: s.urls}); err == nil || !strings.Contains(err.Error(), refusal) {
				t.Errorf("opening gives %v, want %s", err, refusal)
			}
			testbed.Until(t, "the breakers are open", func() bool {
				err := l.Ping(s.ctx)
				if err == nil {
					t.Fatal("Ping passes while no lock can be had")
				}
				return errors.Is(err, breaker.ErrOpen)
			})
			s.must(s.client(0).Do(s.ctx, c.cure...).Err())
			testbed.Until(t, "there is a quorum", func() bool { return l.Ping(s.ctx) == nil })
			s.must(s.touch(l))
		})
	}
}

func BenchmarkRedLock(b *testing.B) {
	s := newRedlockSite(b)
	l := s.open(0)
	hold := func(b *testing.B) {
		for b.Loop() {
			s.must(s.touch(l))
		}
	}
	b.Run("healthy", hold)
	s.nodes[0].Kill()
	s.nodes[1].Pause()
	b.Run("one dead and one hung", hold)
}
