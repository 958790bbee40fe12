package redis

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strconv"
	"sync"
	"time"

	redsyncredis "github.com/go-redsync/redsync/v4/redis"
	redsyncgoredis "github.com/go-redsync/redsync/v4/redis/goredis/v9"
	goredis "github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/maintnotifications"

	"github.com/orderd/orderd/internal/breaker"
)

const (
	quorumCallTimeout = 500 * time.Millisecond
	quorumOpenTimeout = 2 * time.Second
	quorumProbeTTL    = time.Second
	quorumPoolSize    = 16
)

// A quorumNode is one of RedLock's servers, behind a breaker of its own.
type quorumNode struct {
	addr     string
	probeKey string
	client   *goredis.Client
	pool     redsyncredis.Pool
	breaker  *breaker.Breaker
	calls    sync.RWMutex // held for reading by each call, so that close can let the last releases finish
}

type quorumNodes []*quorumNode

func quorumConnect(ctx context.Context, config RedLockConfig, probeKey string) (quorumNodes, error) {
	options, err := quorumOptions(config)
	if err != nil {
		return nil, err
	}
	nodes := make(quorumNodes, len(options))
	for i, o := range options {
		client := goredis.NewClient(o)
		nodes[i] = &quorumNode{addr: o.Addr, probeKey: probeKey, client: client, pool: redsyncgoredis.NewPool(client)}
		nodes[i].breaker = breaker.New("redlock_"+strconv.Itoa(i+1), nodes[i].probe)
	}
	if err := nodes.check(ctx); err != nil {
		_ = nodes.close()
		return nil, err
	}
	return nodes, nil
}

func quorumOptions(config RedLockConfig) ([]*goredis.Options, error) {
	if len(config.Nodes) == 0 {
		return nil, errors.New("RedLock has no nodes: give the URLs of one, three or five Redis servers")
	}
	var all []*goredis.Options
	for i, url := range config.Nodes {
		o, err := goredis.ParseURL(url)
		if err != nil { // Its text may quote the password.
			return nil, fmt.Errorf("RedLock node %d is not a URL like redis://user:password@host:6379", i+1)
		}
		if slices.ContainsFunc(all, func(earlier *goredis.Options) bool { return earlier.Addr == o.Addr }) {
			return nil, fmt.Errorf("RedLock node %s is listed twice: each node must be a server of its own", o.Addr)
		}
		if config.TLS != nil {
			o.TLSConfig = config.TLS
		}
		// A node that fails must do so at once: the others are its retry.
		o.MaxRetries, o.DialerRetries, o.ContextTimeoutEnabled = -1, 1, true
		o.DialTimeout, o.PoolSize, o.DisableIdentity = quorumOpenTimeout, quorumPoolSize, true
		o.MaintNotificationsConfig = &maintnotifications.Config{Mode: maintnotifications.ModeDisabled}
		all = append(all, o)
	}
	return all, nil
}

// check asks for a quorum, and finds a server that is listed under two names.
func (nodes quorumNodes) check(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, quorumOpenTimeout)
	defer cancel()
	errs, ids := make([]error, len(nodes)), make([]string, len(nodes))
	var asking sync.WaitGroup
	for i, node := range nodes {
		asking.Go(func() {
			if errs[i] = node.named(node.probe(ctx)); errs[i] == nil {
				ids[i] = node.client.InfoMap(ctx, "server").Item("Server", "run_id") // empty if INFO is forbidden
			}
		})
	}
	asking.Wait()
	for i, id := range ids {
		if first := slices.Index(ids, id); id != "" && first < i {
			return fmt.Errorf("RedLock nodes %s and %s are one server: each node must be a server of its own", nodes[first].addr, nodes[i].addr)
		}
	}
	failures := slices.DeleteFunc(errs, func(err error) bool { return err == nil })
	if err := nodes.lacking(failures); err != nil {
		return fmt.Errorf("%w; check that the nodes are running and take writes, and their URLs, passwords and TLS settings", err)
	}
	for _, err := range failures {
		slog.Warn("starting without a RedLock node", "error", err)
	}
	return nil
}

func (nodes quorumNodes) quorum() int { return len(nodes)/2 + 1 }

// lacking returns an error if the nodes that have not failed are too few.
func (nodes quorumNodes) lacking(failures []error) error {
	if len(nodes)-len(failures) >= nodes.quorum() {
		return nil
	}
	return fmt.Errorf("RedLock has no quorum: %d of %d nodes are failing, among them %w", len(failures), len(nodes), failures[0])
}

// ping returns as soon as the outcome is certain, so a hung node does not delay it.
func (nodes quorumNodes) ping(ctx context.Context) error {
	answers := make(chan error, len(nodes))
	for _, node := range nodes {
		go func() { answers <- node.call(node.probe) }()
	}
	var failures []error
	for up := 0; up < nodes.quorum() && nodes.lacking(failures) == nil; {
		select {
		case <-ctx.Done():
			return fmt.Errorf("wait for a quorum of RedLock nodes: %w", ctx.Err())
		case err := <-answers:
			if err == nil {
				up++
			} else {
				failures = append(failures, err)
			}
		}
	}
	return nodes.lacking(failures)
}

func (nodes quorumNodes) close() error {
	errs := make([]error, len(nodes))
	for i, node := range nodes {
		node.breaker.Close()
		node.calls.Lock()
		errs[i] = node.client.Close()
		node.calls.Unlock()
	}
	return errors.Join(errs...)
}

// probe writes, because a replica or a server that is out of memory answers PING and grants no lock.
func (n *quorumNode) probe(ctx context.Context) error {
	return n.client.Set(ctx, n.probeKey, "", quorumProbeTTL).Err()
}

// call has no caller's context, so that it ends only when the node answers or fails.
func (n *quorumNode) call(use func(context.Context) error) error {
	n.calls.RLock()
	defer n.calls.RUnlock()
	return n.named(n.breaker.Do(func() error {
		ctx, cancel := context.WithTimeout(context.Background(), quorumCallTimeout)
		defer cancel()
		return use(ctx)
	}))
}

func (n *quorumNode) named(err error) error {
	if err != nil {
		return fmt.Errorf("%s: %w", n.addr, err)
	}
	return nil
}
