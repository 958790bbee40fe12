package etcd_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"go.etcd.io/etcd/api/v3/v3rpc/rpctypes"

	"github.com/orderd/orderd/adapters/etcd"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/commit"
	"github.com/orderd/orderd/internal/testkit/testbed"
	"github.com/orderd/orderd/ports"
)

func TestLostReplyIsAnUnknownOutcomeAndAppliesOnce(t *testing.T) {
	t.Parallel()
	server := testbed.Etcd(t)
	proxy := testbed.Proxy(t, server.Endpoint)
	store, direct := open(t, etcd.Config{Endpoints: []string{proxy.Addr}}), open(t, etcd.Config{Endpoints: []string{server.Endpoint}})
	must(t, restock(t.Context(), store, 1))

	ctx, giveUp := context.WithCancel(t.Context())
	defer giveUp()
	result := make(chan error, 1)
	go func() {
		result <- commit.On(store).Maintain(ctx, tenant, func(ctx context.Context, load commit.Load) (domain.Change, error) {
			_, err := load(ctx, domain.Keys{})
			proxy.DropReplies()
			return domain.Change{Items: []domain.Item{{SKU: "A", OnHand: 10}}}, err
		})
	}()
	testbed.Until(t, "the commit is applied", func() bool { return onHand(t, direct) == 10 })
	giveUp()
	if err := <-result; !errors.Is(err, ports.ErrUnknownOutcome) {
		t.Fatalf("got %v, want ErrUnknownOutcome", err)
	}
	proxy.Heal()
	testbed.Await(t, "the connection", func() error { return store.Ping(t.Context()) })
	must(t, restock(t.Context(), store, 1))
	if got := onHand(t, store); got != 11 {
		t.Errorf("%d on hand, want 11", got)
	}
}

func TestMinorityFailsWithoutWaitingAndOthersGoOn(t *testing.T) {
	t.Parallel()
	ctx, group := t.Context(), testbed.EtcdCluster(t)
	// The other members are out of reach at first, so the store starts on the one that will be cut off.
	cutOff := group.Leader()
	others := []*testbed.FaultProxy{testbed.Proxy(t, group.Endpoints[(cutOff+1)%3]), testbed.Proxy(t, group.Endpoints[(cutOff+2)%3])}
	others[0].Cut()
	others[1].Cut()
	confined := open(t, etcd.Config{Endpoints: group.Endpoints[cutOff : cutOff+1]})
	roaming := open(t, etcd.Config{Endpoints: []string{group.Endpoints[cutOff], others[0].Addr, others[1].Addr}})
	must(t, restock(ctx, roaming, 1))
	others[0].Heal()
	others[1].Heal()

	group.Isolate(cutOff)
	testbed.Await(t, "a commit through the majority", func() error { return restock(ctx, roaming, 0) })
	must(t, restock(ctx, roaming, 1))
	testbed.Await(t, "the member to miss its leader", func() error {
		ctx, cancel := context.WithTimeout(ctx, 300*time.Millisecond)
		defer cancel()
		if err := confined.Ping(ctx); !errors.Is(err, rpctypes.ErrNoLeader) {
			return errors.Join(errors.New("Ping does not say so"), err)
		}
		return nil
	})
	for what, err := range map[string]error{"Update": restock(ctx, confined, 1), "Tenants": errOf(confined.Tenants(ctx))} {
		if !errors.Is(err, rpctypes.ErrNoLeader) {
			t.Errorf("%s in the minority: got %v, want no leader", what, err)
		}
	}

	group.Heal()
	testbed.Await(t, "a commit after the split", func() error { return restock(ctx, confined, 0) })
	if got := onHand(t, confined); got != 2 {
		t.Errorf("%d on hand, want 2", got)
	}
}

func TestHungMemberIsLeftForAnother(t *testing.T) {
	t.Parallel()
	server := testbed.Etcd(t)
	first, second := testbed.Proxy(t, server.Endpoint), testbed.Proxy(t, server.Endpoint)
	second.Cut()
	store := open(t, etcd.Config{Endpoints: []string{first.Addr, second.Addr}})
	must(t, restock(t.Context(), store, 1))
	second.Heal()
	first.Hang()
	must(t, restock(t.Context(), store, 1))
	if got := onHand(t, store); got != 2 {
		t.Errorf("%d on hand, want 2", got)
	}
}
