package redis

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"strings"
	"time"

	goredis "github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/maintnotifications"
)

// A Mode says how the servers are arranged. It is stated and never guessed,
// because a list of Sentinels looks just like a Cluster.
type Mode string

// The modes, each with the form of its URL. The scheme rediss turns on TLS.
const (
	Standalone Mode = "standalone" // redis://user:password@host:6379/0
	Sentinel   Mode = "sentinel"   // redis://host:26379/0?addr=host2:26379&master_name=main&password=the-master's
	Cluster    Mode = "cluster"    // redis://user:password@host:6379?addr=host2:6379
)

// Config says where a store is.
type Config struct {
	URL       string
	Mode      Mode   // Standalone if empty
	Namespace string // starts every key; "orderd" if empty

	// WaitReplicas is how many replicas must have a write before it is
	// acknowledged. That makes it less likely that a failover loses it.
	WaitReplicas int

	TLS *tls.Config // if set, replaces what the URL says about TLS
}

const (
	dialTimeout  = 2 * time.Second
	startTimeout = 4 * time.Second

	// socketTimeout ends a call whose context has no deadline.
	socketTimeout = 30 * time.Second
)

// A client reaches the masters of any mode.
type client struct {
	goredis.UniversalClient
	addrs []string
}

func newClient(c Config) (*client, error) {
	options, err := parseURL(c)
	if err != nil {
		return nil, err
	}
	options.TLSConfig = cmp.Or(c.TLS, options.TLSConfig)
	options.ContextTimeoutEnabled = true // Otherwise sockets ignore deadlines.
	options.MaxRetries = -1              // A commit is re-sent only by code that can tell what became of it.
	options.DialTimeout, options.DialerRetries = dialTimeout, 1
	options.ReadTimeout, options.WriteTimeout = socketTimeout, socketTimeout
	options.Protocol = 2
	options.DisableIdentity = true
	options.MaintNotificationsConfig = &maintnotifications.Config{Mode: maintnotifications.ModeDisabled}
	return &client{UniversalClient: goredis.NewUniversalClient(options), addrs: options.Addrs}, nil
}

// parseURL takes only addresses and credentials from the URL, so that it cannot
// turn on retries or reads from replicas. It does not pass on the parser's
// errors, which quote the URL and its password.
func parseURL(c Config) (*goredis.UniversalOptions, error) {
	var options goredis.UniversalOptions
	switch cmp.Or(c.Mode, Standalone) {
	case Standalone:
		o, err := goredis.ParseURL(c.URL)
		if err != nil {
			return nil, errors.New("the Redis URL is malformed: write redis://user:password@host:6379/0, with special characters percent-encoded, or state another mode")
		}
		options = goredis.UniversalOptions{Addrs: []string{o.Addr}, DB: o.DB, Username: o.Username, Password: o.Password, TLSConfig: o.TLSConfig}
	case Sentinel:
		o, err := goredis.ParseFailoverURL(c.URL)
		if err != nil || o.MasterName == "" {
			return nil, errors.New("the Redis URL does not name Sentinels and a master: write redis://host:26379/0?addr=host2:26379&master_name=main")
		}
		options = goredis.UniversalOptions{
			Addrs: o.SentinelAddrs, MasterName: o.MasterName, SentinelUsername: o.SentinelUsername, SentinelPassword: o.SentinelPassword,
			DB: o.DB, Username: o.Username, Password: o.Password, TLSConfig: o.TLSConfig,
		}
	case Cluster:
		o, err := goredis.ParseClusterURL(c.URL)
		if err != nil {
			return nil, errors.New("the Redis URL does not name Cluster nodes: write redis://user:password@host:6379?addr=host2:6379")
		}
		options = goredis.UniversalOptions{Addrs: o.Addrs, IsClusterMode: true, Username: o.Username, Password: o.Password, TLSConfig: o.TLSConfig}
	default:
		return nil, fmt.Errorf("the Redis mode %q is unknown: choose %s, %s or %s", c.Mode, Standalone, Sentinel, Cluster)
	}
	if options.TLSConfig != nil {
		options.TLSConfig.ServerName = "" // Each node is checked against its own name, not the first one's.
	}
	return &options, nil
}

// connect returns a client whose masters have answered, passed inspect and loaded the scripts.
func connect(ctx context.Context, c Config, inspect func(context.Context, *goredis.Client, serverInfo)) (*client, error) {
	cl, err := newClient(c)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	err = cl.eachMaster(ctx, func(ctx context.Context, node *goredis.Client) error {
		info, err := readInfo(ctx, node)
		if err != nil {
			return err
		}
		if err := info.checkMode(c.Mode); err != nil {
			return err
		}
		inspect(ctx, node, info)
		return loadScripts(ctx, node)
	})
	if err != nil {
		_ = cl.Close()
		return nil, fmt.Errorf("cannot use Redis at %s: %w; check that it runs, and its URL, mode, password and TLS settings", strings.Join(cl.addrs, ", "), err)
	}
	return cl, nil
}

func (c *client) eachMaster(ctx context.Context, visit func(context.Context, *goredis.Client) error) error {
	if cluster, ok := c.UniversalClient.(*goredis.ClusterClient); ok {
		return cluster.ForEachMaster(ctx, visit)
	}
	return visit(ctx, c.UniversalClient.(*goredis.Client))
}

// masterOf returns the one server that holds the key. Through it a command is
// sent once, which a Cluster client does not promise, and a pipeline stays on
// one connection, which WAIT needs.
func (c *client) masterOf(ctx context.Context, key string) (*goredis.Client, error) {
	if cluster, ok := c.UniversalClient.(*goredis.ClusterClient); ok {
		return cluster.MasterForKey(ctx, key)
	}
	return c.UniversalClient.(*goredis.Client), nil
}

// refresh asks a Cluster for its layout again, which calls through masterOf do not do by themselves.
func (c *client) refresh(ctx context.Context) {
	if cluster, ok := c.UniversalClient.(*goredis.ClusterClient); ok {
		cluster.ReloadState(ctx)
	}
}
