package redis

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	goredis "github.com/redis/go-redis/v9"
)

// serverInfo is the fields of a server's INFO.
type serverInfo map[string]string

func readInfo(ctx context.Context, node goredis.Cmdable) (serverInfo, error) {
	text, err := node.Info(ctx).Result()
	info := make(serverInfo)
	for line := range strings.Lines(text) {
		if name, value, ok := strings.Cut(strings.TrimSpace(line), ":"); ok {
			info[name] = value
		}
	}
	return info, err
}

func (info serverInfo) checkMode(stated Mode) error {
	// Valkey has its own name for the field. A master behind Sentinels calls itself standalone.
	found := Mode(cmp.Or(info["redis_mode"], info["server_mode"]))
	switch {
	case found == Sentinel, found == Cluster && stated != Cluster:
		return fmt.Errorf("the server is in %s mode, which must be stated as the Redis mode", found)
	case info["role"] == "slave":
		return errors.New("the server is a replica, and orderd needs the master")
	}
	return nil
}
