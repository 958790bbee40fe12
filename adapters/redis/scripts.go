package redis

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"time"

	goredis "github.com/redis/go-redis/v9"
	"go.opentelemetry.io/otel/metric"

	"github.com/orderd/orderd/internal/metrics"
	"github.com/orderd/orderd/ports"
)

//go:embed scripts/*.lua
var scriptFiles embed.FS

var (
	readScript     = newScript("read")
	commitScript   = newScript("commit")
	leaveScript    = newScript("leave")
	itemsScript    = newScript("items")
	saveOnceScript = newScript("save_once")
)

type script struct {
	lua   *goredis.Script
	label metric.MeasurementOption
}

func newScript(name string) script {
	source, err := scriptFiles.ReadFile("scripts/" + name + ".lua")
	if err != nil {
		panic(err) // The files are compiled in.
	}
	return script{lua: goredis.NewScript(string(source)), label: metrics.Label("script", name)}
}

func loadScripts(ctx context.Context, node *goredis.Client) error {
	for _, s := range []script{readScript, commitScript, leaveScript, itemsScript, saveOnceScript} {
		if err := s.lua.Load(ctx, node).Err(); err != nil {
			return fmt.Errorf("load a Lua script, which takes Redis 7.0 or later and the right to run SCRIPT: %w", err)
		}
		metrics.ScriptFailures.Add(ctx, 0, s.label)
	}
	return nil
}

// run sends the script's SHA, and its source if a restart or a failover has emptied the server's cache.
func (s script) run(ctx context.Context, server goredis.Scripter, keys []string, args []any) *goredis.Cmd {
	start := time.Now()
	reply := s.lua.Run(ctx, server, keys, args...)
	s.observe(ctx, start, reply.Err())
	return reply
}

func (s script) observe(ctx context.Context, start time.Time, err error) {
	metrics.Since(ctx, metrics.ScriptDuration, start, s.label)
	if err != nil && !errors.Is(err, goredis.Nil) {
		metrics.ScriptFailures.Add(ctx, 1, s.label)
	}
}

// markFull adds [ports.ErrFull] to a server's refusal for lack of memory.
func markFull(err error) error {
	if goredis.HasErrorPrefix(err, "OOM") {
		return fmt.Errorf("%w: raise Redis's maxmemory, and then set a retention: %w", ports.ErrFull, err)
	}
	return err
}
