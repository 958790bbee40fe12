package faults_test

import (
	"regexp"
	"slices"
	"time"

	"github.com/orderd/orderd/internal/testkit/testbed"
)

const instanceCount = 3

// A setup starts its servers and instances, and returns the faults that suit them.
type setup struct {
	name  string
	start func(*run) []fault
}

// The longest come first, so that a round does not end on one of them alone.
var setups = []setup{
	{"mysql", alone(mysqlStore)},
	{"postgres", alone(postgresStore)},
	{"etcd", alone(etcdStore)},
	{"redis", alone(redisStore)},
	{"etcd_lock_over_mysql", locked(etcdLock, mysqlStore)},
	{"etcd_lock_over_redis", locked(etcdLock, redisStore)},
	{"redlock_over_mysql", locked(redLock, mysqlStore)},
	{"redlock_over_redis", locked(redLock, redisStore)},
	{"etcd_cluster", etcdCluster},
	{"postgres_behind_pgbouncer", pooledPostgres},
	{"postgres_failover", postgresFailover},
	{"two_holders_over_mysql", twoHolders(mysqlStore, mysqlGuard)},
	{"two_holders_over_redis", twoHolders(redisStore, commitOfOrder)},
	{"redis_sentinel", redisSentinel},
	{"embedded", embedded},
}

// A store is a running server.
type store struct {
	addr   string
	flags  func(addr string) []string
	holder holder
	faults []fault
}

// A lock is a running lock service.
type lock struct {
	flags  []string
	holder holder
	faults []fault
}

func alone(startStore func(*run) store) func(*run) []fault {
	return func(r *run) []fault {
		s := startStore(r)
		r.serve(s, lock{holder: s.holder})
		return append(storeFaults(s), killHolder, freezeHolder)
	}
}

// locked takes only some of the store's faults, to keep a round short. Each seed takes others.
func locked(startLock func(*run) lock, startStore func(*run) store) func(*run) []fault {
	const sampled = 3
	return func(r *run) []fault {
		s, l := startStore(r), startLock(r)
		r.serve(s, l)
		return slices.Concat(r.shuffled(storeFaults(s))[:sampled], l.faults, []fault{killHolder, freezeHolder})
	}
}

func storeFaults(s store) []fault {
	return slices.Concat(s.faults, networkFaults(), []fault{killInstance})
}

// twoHolders has long limits, so that the first holder has no cause to doubt its lock.
// The bait must catch its commit before that holds anything in the store, or the second holder could only wait.
func twoHolders(startStore func(*run) store, bait *regexp.Regexp) func(*run) []fault {
	return func(r *run) []fault {
		r.requestTimeout, r.lockTTL = 30*time.Second, 15*time.Second
		r.bait = bait
		nodes := startRedlockNodes(r)
		r.serve(startStore(r), nodes.lock(r))
		return []fault{{"RedLock nodes restart empty, and there are two holders", nodes.admitSecondHolder}}
	}
}

func embedded(r *run) []fault {
	r.storeFlags = []string{"--backend", "embedded", "--data-dir", r.t.TempDir()}
	r.addInstance(r.storeFlags)
	return []fault{killInstance, killInstance, killInstance, freezeInstance}
}

// serve starts the instances, each with proxies of its own before the store.
func (r *run) serve(s store, l lock) {
	r.storeFlags, r.holder = s.flags(s.addr), l.holder
	for range instanceCount {
		proxy := testbed.Proxy(r.t, s.addr)
		tap := startTap(r.waiter, proxy.Addr, r.bait)
		in := r.addInstance(slices.Concat(s.flags(tap.addr), l.flags))
		in.proxy, in.tap = proxy, tap
	}
}

func (r *run) addInstance(flags []string) *instance {
	limits := []string{"--request-timeout", r.requestTimeout.String(), "--lock-ttl", r.lockTTL.String()}
	in := &instance{OrderdServer: testbed.Orderd(r.t, slices.Concat(flags, limits)...), index: len(r.instances)}
	in.latest = map[answerKind]time.Duration{}
	r.instances = append(r.instances, in)
	return in
}
