package e2e_test

import (
	"fmt"
	"io"
	"net"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/orderd/orderd/internal/testkit/testbed"
)

// movingAddress is like a name in DNS: a move sends new connections elsewhere, and leaves open ones alone.
func movingAddress(t *testing.T, first string) (addr string, move func(to string)) {
	listener, err := net.Listen("tcp", testbed.FreeAddr(t))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	var target atomic.Pointer[string]
	target.Store(&first)
	pour := func(to, from net.Conn) {
		_, _ = io.Copy(to, from)
		_ = to.Close()
	}
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			server, err := net.Dial("tcp", *target.Load())
			if err != nil {
				_ = client.Close()
				continue
			}
			go pour(server, client)
			go pour(client, server)
		}
	}()
	return listener.Addr().String(), func(to string) { target.Store(&to) }
}

func TestAnOrderIsConfirmedByTheRedisThatHasIt(t *testing.T) {
	t.Parallel()
	testbed.Together(t, []string{"a new order", "a replay"}, func(t *testing.T, name string) {
		oldMaster := testbed.Redis(t)
		direct := serve(t, onRedis(oldMaster.URL, "--redis-wait-replicas", "0")...).caller
		stockAndOrder(direct)
		newMaster := oldMaster.AddReplica()
		addr, move := movingAddress(t, oldMaster.Addr)
		careful := serve(t, onRedis("redis://"+addr)...).caller

		newMaster.Do("REPLICAOF", "NO", "ONE")
		newMaster.AddReplica()
		move(newMaster.Addr)
		if name == "a replay" {
			orderOneA(direct, "late").want(201)
		}

		var answer response
		testbed.Until(t, "the order is acknowledged", func() bool {
			answer = orderOneA(careful, "late")
			return answer.status == 201
		})
		serve(t, onRedis(newMaster.URL)...).get(answer.header.Get("Location")).want(200)
	})
}

func TestADemotedRedisMasterAnswersNoRead(t *testing.T) {
	t.Parallel()
	redis := testbed.Redis(t)
	api := serve(t, onRedis(redis.URL)...).caller
	reads := stockAndOrder(api)
	host, port, _ := net.SplitHostPort(testbed.FreeAddr(t))
	redis.Do("REPLICAOF", host, port)
	for _, path := range slices.Backward(reads) { // Events come first, before an open breaker can answer for Redis.
		api.get(path).refused(503, "unavailable")
	}
}

func TestConnectionsThatRedisClosedOverTLSFailNoRequest(t *testing.T) {
	t.Parallel()
	certs, addr := testbed.Certs(t), testbed.FreeAddr(t)
	_, port, _ := net.SplitHostPort(addr)
	redis := testbed.Redis(t, "--tls-port", port, "--tls-auth-clients", "no",
		"--tls-cert-file", certs.Cert, "--tls-key-file", certs.Key)
	api := serve(t, onRedis("rediss://"+addr+"?min_idle_conns=4", "--redis-tls-ca", certs.CA)...).caller
	stockAndOrder(api)
	burst := func(name string) {
		var requests sync.WaitGroup
		for i := range 100 {
			requests.Go(func() {
				read, write := api.get("/v1/stock/A"), orderOneA(api, fmt.Sprint(name, i))
				if read.status != 200 || write.status != 201 {
					t.Errorf("%s the lull, a read got %d and an order %d", name, read.status, write.status)
				}
			})
		}
		requests.Wait()
	}
	burst("before")

	connections := func() int { return strings.Count(redis.Do("CLIENT", "LIST").(string), "laddr="+addr) }
	busy := connections()
	redis.Do("CONFIG", "SET", "timeout", 2)
	testbed.Until(t, "Redis closes idle connections", func() bool { return connections() <= busy/2 })
	redis.Do("CONFIG", "SET", "timeout", 0)
	burst("after")
}
