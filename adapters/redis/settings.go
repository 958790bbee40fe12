package redis

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"

	goredis "github.com/redis/go-redis/v9"

	"github.com/orderd/orderd/internal/storage/durability"
)

// safeSettings are those under which Redis keeps every write that it acknowledges.
var safeSettings = []struct{ name, value string }{
	{"appendonly", "yes"},
	{"appendfsync", "always"},
	{"no-appendfsync-on-rewrite", "no"},
	{"maxmemory-policy", "noeviction"},
}

// A verdict is what the settings of a master were last found to be.
type verdict struct {
	history string // the replication ID of the server that was asked
	hidden  bool   // whether it refuses CONFIG GET, as managed servers often do
	refusal error
}

// checkSettings reads a master's settings through the given connection, and fails if they can lose writes.
func (k *keeper) checkSettings(ctx context.Context, node *goredis.Client, server goredis.Cmdable) error {
	info, err := readInfo(ctx, server)
	if err != nil {
		return fmt.Errorf("read Redis's settings: %w", err)
	}
	// A server turns its append-only file off while it loads data, as a replica does at each full sync.
	if info["loading"] == "1" || info["role"] == "slave" {
		return errors.New("the Redis server is loading its data, or has become a replica")
	}
	before := k.verdicts.Get(node)
	now := verdict{history: info["master_replid"]}
	now.hidden = before.hidden && before.history == now.history
	settings := info.settings()
	if !now.hidden {
		syncing, err := server.ConfigGet(ctx, "*appendfsync*").Result()
		if _, refused := errors.AsType[goredis.Error](err); err != nil && !refused {
			return fmt.Errorf("read Redis's settings: %w", err)
		}
		maps.Copy(settings, syncing)
		now.hidden = syncing["appendfsync"] == ""
	}
	judge := k.judges.GetOrMake(node, func() *durability.Judge { return new(durability.Judge) })
	now.refusal = judge.Refusal(ctx, riskOf(k.nameOf(node), settings), k.config.AcceptDataLoss)
	k.verdicts.Set(node, now)
	if now.hidden && !before.hidden {
		slog.WarnContext(ctx, "Redis does not show its settings: see to it that appendfsync is always, "+
			"or a power cut can lose acknowledged writes", "server", k.nameOf(node))
	}
	return now.refusal
}

// settings returns those that INFO gives away.
func (info serverInfo) settings() map[string]string {
	settings := map[string]string{"maxmemory-policy": info["maxmemory_policy"]}
	if info["aof_enabled"] == "0" {
		settings["appendonly"] = "no"
	}
	return settings
}

// riskOf passes over the settings that are not shown.
func riskOf(server string, settings map[string]string) durability.Risk {
	risk := durability.Risk{
		Server: "Redis (" + server + ")",
		Remedy: "mend it, also in its config file, with: CONFIG SET",
	}
	for _, safe := range safeSettings {
		if value := settings[safe.name]; value != "" && value != safe.value {
			risk.Causes = append(risk.Causes, safe.name+" is "+value)
			risk.Remedy += " " + safe.name + " " + safe.value
		}
	}
	return risk
}
