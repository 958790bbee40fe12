package redis

import (
	"errors"
	"testing"

	goredis "github.com/redis/go-redis/v9"

	"github.com/orderd/orderd/internal/testkit/testbed"
	"github.com/orderd/orderd/ports"
)

func TestAScanFailsIfASlotIsMovingOrHasMoved(t *testing.T) {
	t.Parallel()
	group := testbed.RedisCluster(t)
	from, to := group.Nodes[0], group.Nodes[1]
	e, err := openEngine(t.Context(), Config{URL: from.URL, Mode: Cluster})
	if err != nil {
		t.Fatal(err)
	}
	defer e.Close()
	group.MasterOf("found").Do("SET", "found", "")
	scan := func(meanwhile func()) error {
		return e.eachKey(t.Context(), "found", func(*goredis.Client, []string) error {
			meanwhile()
			return nil
		})
	}
	fromID, toID := from.Do("CLUSTER", "MYID"), to.Do("CLUSTER", "MYID")
	begin := func(slot int) {
		to.Do("CLUSTER", "SETSLOT", slot, "IMPORTING", fromID)
		from.Do("CLUSTER", "SETSLOT", slot, "MIGRATING", toID)
	}
	finish := func(slot int) {
		to.Do("CLUSTER", "SETSLOT", slot, "NODE", toID)
		from.Do("CLUSTER", "SETSLOT", slot, "NODE", toID)
	}

	begin(1)
	if err := scan(func() {}); !errors.Is(err, ports.ErrChanged) {
		t.Errorf("during a move, the scan gave %v", err)
	}
	finish(1)
	if err := scan(func() {}); err != nil {
		t.Errorf("after the move, the scan gave %v", err)
	}
	if err := scan(func() { begin(2); finish(2) }); !errors.Is(err, ports.ErrChanged) {
		t.Errorf("around a whole move, the scan gave %v", err)
	}
}
