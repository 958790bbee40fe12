package redis

import (
	"context"
	"fmt"

	goredis "github.com/redis/go-redis/v9"

	"github.com/orderd/orderd/domain"
)

// A session is one connection to a master, for a writer. What must be true of the server before an answer is
// acknowledged is asked on it: behind an address that has moved, two connections of one pool can lead to different servers.
//
// Each script that runs on it takes standing.lua along, so the question costs no round trip.
type session struct {
	*goredis.Conn
	keeper *keeper
	node   *goredis.Client
	home   domain.Tenant // a name that no tenant has, and whose keys are on this master

	lastStanding *goredis.Cmd
}

func (s *session) Eval(ctx context.Context, source string, keys []string, args ...any) *goredis.Cmd {
	pipe := s.Pipeline()
	reply := pipe.Eval(ctx, source, keys, args...)
	s.send(ctx, pipe)
	return reply
}

func (s *session) EvalSha(ctx context.Context, sha string, keys []string, args ...any) *goredis.Cmd {
	pipe := s.Pipeline()
	reply := pipe.EvalSha(ctx, sha, keys, args...)
	s.send(ctx, pipe)
	return reply
}

// send asks for the master's standing after the pipeline's commands.
func (s *session) send(ctx context.Context, pipe goredis.Pipeliner) {
	s.lastStanding = standingScript.lua.EvalSha(ctx, pipe, []string{s.mark()}, thinnedFor.Milliseconds())
	_, _ = pipe.Exec(ctx) // Each reply holds its own error.
}

func (s *session) mark() string { return s.keeper.keys.replicated(s.home) }

// standing returns what the master said after the latest script, and the ID of its history.
func (s *session) standing(ctx context.Context) (found standing, history string, err error) {
	if s.lastStanding == nil || goredis.HasErrorPrefix(s.lastStanding.Err(), "NOSCRIPT") {
		s.lastStanding = standingScript.lua.Run(ctx, s.Conn, []string{s.mark()}, thinnedFor.Milliseconds())
	}
	words, err := s.lastStanding.StringSlice()
	if err == nil && len(words) != 2 {
		err = errReply
	}
	if err != nil {
		s.keeper.client.refresh(ctx)
		return "", "", fmt.Errorf("ask Redis about its replicas: %w", err)
	}
	return standing(words[1]), words[0], nil
}

// vet fails if the settings of the server can lose writes. They are read again if it has restarted or been replaced.
func (s *session) vet(ctx context.Context) error {
	_, history, err := s.standing(ctx)
	if err != nil {
		return err
	}
	if known := s.keeper.verdicts.Get(s.node); known.history == history {
		return known.refusal
	}
	return s.keeper.checkSettings(ctx, s.node, s.Conn)
}

// confirm returns nil once all that the server has written so far may be acknowledged.
func (s *session) confirm(ctx context.Context) error {
	if err := s.vet(ctx); err != nil {
		return err
	}
	return s.awaitReplicas(ctx)
}

// hangUp keeps the connection from going back to the pool, so that the next one follows the address
// if that has moved. go-redis drops a connection only when a call on it fails, as this PING does.
func (s *session) hangUp(ctx context.Context) {
	_ = s.Do(ctx, "QUIT").Err()
	_ = s.Ping(ctx).Err()
}
