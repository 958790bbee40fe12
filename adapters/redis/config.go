package redis

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"time"

	goredis "github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/maintnotifications"
)

// A Mode says how the servers are arranged. It is stated and never guessed,
// because a list of Sentinels looks just like a Cluster.
type Mode string

// The modes, each with the form of its URL. The scheme rediss enables TLS.
const (
	Standalone Mode = "standalone" // redis://user:password@host:6379/0
	Sentinel   Mode = "sentinel"   // redis://host:26379/0?addr=host2:26379&master_name=main&password=the-master's
	Cluster    Mode = "cluster"    // redis://user:password@host:6379?addr=host2:6379
)

// NoWait is the [Config.WaitReplicas] that acknowledges writes that no replica has, and that a failover loses.
const NoWait = -1

// Config says where a store is.
type Config struct {
	URL       string
	Mode      Mode   // Standalone if empty
	Namespace string // starts every key; "orderd" if empty

	// WaitReplicas is how many replicas must have a write before it is acknowledged, or [NoWait].
	// If it is 0, a master waits for one as soon as it has had one, and a lone server for none.
	WaitReplicas int

	// AcceptDataLoss allows writing to a server whose settings can lose acknowledged writes.
	AcceptDataLoss bool

	// TLS, if set, replaces what the URL says about TLS. Every server, Sentinels included,
	// is checked against its ServerName, or else against the address at which it is dialled.
	TLS *tls.Config
}

const (
	dialTimeout = 2 * time.Second

	// socketTimeout ends a call whose context has no deadline.
	socketTimeout = 30 * time.Second
)

// clientOptions returns options under which a call ends by its deadline, and is sent once.
func clientOptions(c Config) (*goredis.UniversalOptions, error) {
	options, err := parseURL(c)
	if err != nil {
		return nil, err
	}
	if err := applyPoolOptions(c.URL, options); err != nil {
		return nil, err
	}
	options.PipelinePoolSize = -1 // One pool, so that the URL's limits count every connection.
	options.TLSConfig = cmp.Or(c.TLS, options.TLSConfig)
	if options.TLSConfig != nil {
		options.Dialer = tlsDialer(options.TLSConfig)
	}
	options.ContextTimeoutEnabled = true // Otherwise sockets ignore deadlines.
	options.MaxRetries = -1              // A commit is re-sent only by code that can tell what became of it.
	options.DialTimeout = dialTimeout
	options.DialerRetries = 1
	options.ReadTimeout, options.WriteTimeout = socketTimeout, socketTimeout
	options.Protocol = 2
	options.DisableIdentity = true
	options.MaintNotificationsConfig = &maintnotifications.Config{Mode: maintnotifications.ModeDisabled}
	return options, nil
}

// parseURL takes the addresses and credentials from the URL. It does not pass
// on the parser's errors, which quote the URL and its password.
func parseURL(c Config) (*goredis.UniversalOptions, error) {
	var options goredis.UniversalOptions
	switch cmp.Or(c.Mode, Standalone) {
	case Standalone:
		o, err := goredis.ParseURL(c.URL)
		if err != nil {
			return nil, errors.New("the Redis URL is malformed: " +
				"write redis://user:password@host:6379/0, with special characters percent-encoded, or state another mode")
		}
		options = goredis.UniversalOptions{
			Addrs: []string{o.Addr}, DB: o.DB, Username: o.Username, Password: o.Password, TLSConfig: o.TLSConfig,
		}
	case Sentinel:
		o, err := goredis.ParseFailoverURL(c.URL)
		if err != nil || o.MasterName == "" {
			return nil, errors.New("the Redis URL does not name Sentinels and a master: " +
				"write redis://host:26379/0?addr=host2:26379&master_name=main")
		}
		options = goredis.UniversalOptions{
			Addrs: o.SentinelAddrs, MasterName: o.MasterName,
			SentinelUsername: o.SentinelUsername, SentinelPassword: o.SentinelPassword,
			DB: o.DB, Username: o.Username, Password: o.Password, TLSConfig: o.TLSConfig,
		}
	case Cluster:
		o, err := goredis.ParseClusterURL(c.URL)
		if err != nil {
			return nil, errors.New("the Redis URL does not name Cluster nodes: " +
				"write redis://user:password@host:6379?addr=host2:6379")
		}
		options = goredis.UniversalOptions{
			Addrs: o.Addrs, IsClusterMode: true, Username: o.Username, Password: o.Password, TLSConfig: o.TLSConfig,
		}
	default:
		return nil, fmt.Errorf("the Redis mode %q is unknown: choose %s, %s or %s", c.Mode, Standalone, Sentinel, Cluster)
	}
	if options.TLSConfig != nil {
		options.TLSConfig.ServerName = "" // Each node is checked against its own name, not the first one's.
	}
	return &options, nil
}
