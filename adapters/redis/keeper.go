package redis

import (
	"context"
	"fmt"
	"log/slog"
	"sync"
	"time"

	goredis "github.com/redis/go-redis/v9"

	"github.com/orderd/orderd/internal/process/pause"
	"github.com/orderd/orderd/internal/process/syncmap"
	"github.com/orderd/orderd/internal/storage/durability"
	"github.com/orderd/orderd/ports"
)

const watchInterval = time.Second

// A keeper lets no write be acknowledged that Redis can be seen to be able to lose:
// by its settings, or because a replica that lacks the write may take over.
type keeper struct {
	source
	config Config

	judges    syncmap.Map[*goredis.Client, *durability.Judge]
	verdicts  syncmap.Map[*goredis.Client, verdict]
	standings syncmap.Map[*goredis.Client, standing] // as last logged

	stopWatching context.CancelFunc
	watching     sync.WaitGroup
}

// start refuses a store with a master that can lose writes, before anything is written to it.
// It then watches the masters until stop.
func (k *keeper) start(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	err := k.client.eachMaster(ctx, func(ctx context.Context, node *goredis.Client) error {
		return k.checkSettings(ctx, node, node)
	})
	if err != nil {
		return err
	}
	_ = k.client.eachMaster(ctx, k.look) // A master that takes no writes for now can still be read.
	life, stop := context.WithCancel(context.WithoutCancel(ctx))
	k.stopWatching = stop
	k.watching.Go(func() { k.watch(life) })
	return nil
}

// stop closes the client too, since nothing else ends a call to a server that hangs.
func (k *keeper) stop() error {
	if k.stopWatching != nil {
		k.stopWatching()
	}
	defer k.watching.Wait()
	return k.client.Close()
}

// watch notices what changes while nothing is written, and CONFIG SET, of which a commit sees nothing.
func (k *keeper) watch(ctx context.Context) {
	for pause.For(ctx, watchInterval) == nil {
		round, cancel := context.WithTimeout(ctx, startTimeout)
		_ = k.client.eachMaster(round, k.look) // Requests report a server that is out of reach.
		cancel()
	}
}

func (k *keeper) look(ctx context.Context, node *goredis.Client) error {
	s, err := k.sessionOn(ctx, node)
	if err != nil {
		return err
	}
	defer s.Close()
	if err := k.checkSettings(ctx, node, s.Conn); err != nil {
		s.hangUp(ctx)
		return err
	}
	if k.config.WaitReplicas != 0 {
		return nil
	}
	found, _, err := s.standing(ctx)
	if found == joining {
		// A replica reports its offset once a second, or when it is asked.
		_, _ = s.askReplicas(ctx, 1)
		found, _, err = s.standing(ctx)
	}
	if err == nil {
		k.logStanding(ctx, s, found)
	}
	return err
}

func (k *keeper) logStanding(ctx context.Context, s *session, found standing) {
	before := k.standings.Get(s.node)
	k.standings.Set(s.node, found)
	server := k.nameOf(s.node)
	switch {
	case found == before:
	case found == deserted:
		slog.WarnContext(ctx, "writes wait, because the Redis master has lost its last replica, "+
			"which may have taken its place: "+s.remedy(), "server", server)
	case found == followed && before != thinned:
		slog.InfoContext(ctx, "the Redis master has a replica, so each write waits for one, "+
			"and a failover does not lose it", "server", server)
	case !found.waits() && before.waits():
		slog.InfoContext(ctx, "writes do not wait for a Redis replica until one has caught up", "server", server)
	}
}

// nameOf returns a master's address, or the name under which the Sentinels know it.
func (k *keeper) nameOf(node *goredis.Client) string {
	if k.config.Mode == Sentinel {
		return "the master that the Sentinels name"
	}
	return node.Options().Addr
}

// sessionFor takes a connection to a tenant's master, unless that is known to lose writes. It must be closed.
func (k *keeper) sessionFor(ctx context.Context, t tenantKeys) (*session, error) {
	node, err := k.client.masterOf(ctx, string(t))
	if err != nil {
		return nil, err
	}
	if refusal := k.verdicts.Get(node).refusal; refusal != nil {
		return nil, refusal
	}
	return k.sessionOn(ctx, node)
}

func (k *keeper) sessionOn(ctx context.Context, node *goredis.Client) (*session, error) {
	home, err := k.homeOf(ctx, node)
	if err != nil {
		return nil, err
	}
	return &session{Conn: node.Conn(), keeper: k, node: node, home: home}, nil
}

// runConfirmed runs a script on the master of a tenant, and returns nil once its writes may be acknowledged.
func (k *keeper) runConfirmed(ctx context.Context, t tenantKeys, run func(goredis.Scripter) error) error {
	s, err := k.sessionFor(ctx, t)
	if err != nil {
		return err
	}
	defer s.Close()
	if err := run(s); err != nil {
		return err
	}
	if err := s.confirm(ctx); err != nil {
		return fmt.Errorf("%w: %w", ports.ErrUnknownOutcome, err)
	}
	return nil
}
