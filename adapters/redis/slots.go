package redis

import (
	"context"
	"fmt"
	"maps"
	"strings"
	"sync"

	goredis "github.com/redis/go-redis/v9"

	"github.com/orderd/orderd/ports"
)

var errSlotsMove = fmt.Errorf("%w: slots of the Redis Cluster are moving, so wait for the move to end", ports.ErrChanged)

// whileSlotsStay runs a scan, and fails if it may have missed keys that went from one master to another.
func (c *client) whileSlotsStay(ctx context.Context, scan func() error) error {
	if _, isCluster := c.UniversalClient.(*goredis.ClusterClient); !isCluster {
		return scan()
	}
	before, err := c.settledSlots(ctx)
	if err != nil {
		return err
	}
	if err := scan(); err != nil {
		return err
	}
	after, err := c.settledSlots(ctx)
	if err == nil && !maps.Equal(before, after) {
		return errSlotsMove
	}
	return err
}

// settledSlots returns the slots of each master, and fails if one is being moved. Only a master itself shows that.
func (c *client) settledSlots(ctx context.Context) (map[string]string, error) {
	const flags, firstSlot = 2, 8 // fields of CLUSTER NODES
	slots := make(map[string]string)
	var adding sync.Mutex
	err := c.eachMaster(ctx, func(ctx context.Context, node *goredis.Client) error {
		nodes, err := node.ClusterNodes(ctx).Result()
		for line := range strings.Lines(nodes) {
			fields := strings.Fields(line)
			if len(fields) <= firstSlot || !strings.Contains(fields[flags], "myself") {
				continue
			}
			own := strings.Join(fields[firstSlot:], " ")
			if strings.Contains(own, "[") {
				return errSlotsMove
			}
			adding.Lock()
			slots[fields[0]] = own
			adding.Unlock()
		}
		return err
	})
	return slots, err
}
