package redis

import (
	"context"
	"fmt"
	"strings"
	"time"

	goredis "github.com/redis/go-redis/v9"
)

const startTimeout = 4 * time.Second

// A client reaches the masters of any mode.
type client struct{ goredis.UniversalClient }

// connect returns a client whose masters have answered and loaded the scripts.
func connect(ctx context.Context, c Config) (*client, error) {
	options, err := clientOptions(c)
	if err != nil {
		return nil, err
	}
	cl := &client{goredis.NewUniversalClient(options)}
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
		return loadScripts(ctx, node)
	})
	if err != nil {
		_ = cl.Close()
		cause := strings.ReplaceAll(err.Error(), "\n", "; ") // go-redis gives each Sentinel a line.
		return nil, fmt.Errorf("cannot use Redis at %s: %s; "+
			"check that it runs, and its URL, mode, password and TLS settings",
			strings.Join(options.Addrs, ", "), cause)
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
// sent once, which a Cluster client does not promise.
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
