package redis

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"strings"
	"time"

	goredis "github.com/redis/go-redis/v9"
	"go.opentelemetry.io/otel/metric"

	"github.com/orderd/orderd/internal/process/metrics"
	"github.com/orderd/orderd/ports"
)

//go:embed scripts
var scriptFiles embed.FS

// Each script is named with the files of scripts/shared that run before it.
var (
	readScript       = newScript("read", "master_only", "tables", "records")
	readInTurnScript = newScript("read_in_turn", "plan", "tables", "records")
	commitScript     = newScript("commit", "plan", "tables")
	leaveScript      = newScript("leave", "plan")
	saveOnceScript   = newScript("save_once", "plan")
	standingScript   = newScript("standing", "plan")

	scripts = []script{readScript, readInTurnScript, commitScript, leaveScript, saveOnceScript, standingScript}
)

type script struct {
	lua   *goredis.Script
	label metric.MeasurementOption
}

func newScript(name string, shared ...string) script {
	flags, body, _ := strings.Cut(scriptText(name), "\n") // Redis reads flags only from the first line.
	parts := []string{flags}
	for _, file := range shared {
		parts = append(parts, scriptText("shared/"+file))
	}
	source := strings.Join(append(parts, body), "\n")
	return script{lua: goredis.NewScript(source), label: metrics.Label("script", name)}
}

func scriptText(name string) string {
	text, err := scriptFiles.ReadFile("scripts/" + name + ".lua")
	if err != nil {
		panic(err) // The files are compiled in.
	}
	return string(text)
}

func loadScripts(ctx context.Context, node *goredis.Client) error {
	for _, s := range scripts {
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
	metrics.Since(ctx, metrics.ScriptDuration, start, s.label)
	if err := reply.Err(); err != nil && !errors.Is(err, goredis.Nil) {
		metrics.ScriptFailures.Add(ctx, 1, s.label)
	}
	return reply
}

// markFull adds [ports.ErrFull] to a server's refusal for lack of memory.
func markFull(err error) error {
	if goredis.HasErrorPrefix(err, "OOM") {
		return fmt.Errorf("%w: raise Redis's maxmemory, and then set a retention: %w", ports.ErrFull, err)
	}
	return err
}
