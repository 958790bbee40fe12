package redis

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/orderd/orderd/internal/process/pause"
)

const (
	replicaTimeout = time.Second

	// thinnedFor is how long Sentinel is given to take the other replicas from a master whose first it has promoted.
	thinnedFor  = 3 * time.Second
	thinnedPoll = 100 * time.Millisecond
)

// A standing is how a master stands with its replicas. standing.lua decides it.
type standing string

const (
	alone    standing = "alone"    // It has had no replica, or none since it was promoted.
	joining  standing = "joining"  // The same, but one is catching up.
	followed standing = "followed" // It has a replica that has caught up.
	thinned  standing = "thinned"  // The same, but another has just left.
	deserted standing = "deserted" // It has had one, and has none.
)

func (s standing) waits() bool { return s == followed || s == thinned || s == deserted }

// historyToConfirm returns the ID of the master's history, or "" if it has no replica to wait for.
func (s *session) historyToConfirm(ctx context.Context) (string, error) {
	found, history, err := s.standing(ctx)
	wanted := s.keeper.config.WaitReplicas
	if wanted == NoWait || wanted == 0 && !found.waits() {
		return "", err
	}
	return history, err
}

// awaitReplicas waits until enough replicas have all that the server has written so far.
func (s *session) awaitReplicas(ctx context.Context) error {
	config := &s.keeper.config
	switch {
	case config.WaitReplicas == NoWait:
		return nil
	case config.WaitReplicas > 0:
		return s.requireReplicas(ctx, config.WaitReplicas, "bring them back, or lower --redis-wait-replicas")
	}
	if found, _, err := s.standing(ctx); err != nil || !found.waits() {
		return err
	}
	// SENTINEL FAILOVER promotes a replica without telling the master, whose other replicas go on confirming
	// writes for a moment. The master sees only that one has left, so nothing is acknowledged until that is past.
	for range 2 * thinnedFor / thinnedPoll {
		if err := s.requireReplicas(ctx, 1, s.remedy()); err != nil {
			return err
		}
		if found, _, err := s.standing(ctx); err != nil || found != thinned || config.Mode != Sentinel {
			return err
		}
		if err := pause.For(ctx, thinnedPoll); err != nil {
			break
		}
	}
	return errors.New("a replica has just left the Redis master, and the Sentinels may have promoted it")
}

func (s *session) remedy() string {
	return "start a replica, or if the last is gone for good, send the master DEL " + s.mark() +
		" or pass --redis-wait-replicas 0"
}

func (s *session) requireReplicas(ctx context.Context, wanted int, remedy string) error {
	confirmed, err := s.askReplicas(ctx, wanted)
	if err == nil && confirmed < wanted {
		s.hangUp(ctx)
		return fmt.Errorf("%d of %d Redis replicas confirmed the write, so a failover could lose it: %s",
			confirmed, wanted, remedy)
	}
	return err
}

// askReplicas returns how many replicas have all that the server has written so far.
// WAIT covers only what precedes its own connection's last write, so it follows a write of no consequence.
func (s *session) askReplicas(ctx context.Context, wanted int) (int, error) {
	pipe := s.Pipeline()
	touched := pipe.Set(ctx, s.mark()+":touched", "", time.Second)
	confirmed := pipe.Do(ctx, "WAIT", wanted, replicaTimeout.Milliseconds())
	s.send(ctx, pipe)
	if err := touched.Err(); err != nil {
		return 0, markFull(err)
	}
	return confirmed.Int()
}
