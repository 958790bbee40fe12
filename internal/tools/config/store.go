package config

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/orderd/orderd/adapters/lock"
	"github.com/orderd/orderd/internal/storage/namespace"
	"github.com/orderd/orderd/internal/storage/sqlstore"
)

// The words that name a backend, a lock or a replay cache.
const (
	Embedded = "embedded"
	Memory   = "memory"
	Redis    = "redis"
	MySQL    = "mysql"
	Postgres = "postgres"
	Etcd     = "etcd"
	RedLock  = "redlock"
	None     = "none"
)

// Store says where the data is, and which servers stand beside it.
type Store struct {
	Backend     string
	Namespace   string
	DataDir     string
	Lock        string
	LockTTL     time.Duration
	ReplayCache string

	AcceptDataLoss bool

	RedisURL          string
	RedisMode         string
	RedisWaitReplicas ReplicaCount
	RedlockNodes      []string
	RedisTLS          ClientTLS

	MySQLDSN            string
	MySQLMaxConnections int
	MySQLTLS            ClientTLS

	PostgresURL            string
	PostgresMaxConnections int
	PostgresTLS            ClientTLS

	EtcdEndpoints []string
	EtcdUsername  string
	EtcdPassword  string
	EtcdTLS       ClientTLS

	backendFlag *pflag.Flag
}

// AddFlags declares the settings.
func (s *Store) AddFlags(flags *pflag.FlagSet) {
	addChoice(flags, &s.Backend, "backend", Embedded, "where orders and stock are kept",
		Embedded, Memory, Redis, MySQL, Postgres, Etcd)
	s.backendFlag = flags.Lookup("backend")
	flags.StringVar(&s.Namespace, "namespace", namespace.Default, "the prefix of orderd's keys or tables on a server")
	flags.StringVar(&s.DataDir, "data-dir", "orderd-data", "the embedded store's folder")
	addChoice(flags, &s.Lock, "lock", "",
		"a lock around commits to redis, mysql or postgres, in place of the backend's own way", RedLock, Etcd)
	flags.DurationVar(&s.LockTTL, "lock-ttl", lock.DefaultTTL, "how long a dead instance keeps a lock")
	addChoice(flags, &s.ReplayCache, "replay-cache", None, "a cache that answers retries with plain reads", None, Memory, Redis)
	flags.BoolVar(&s.AcceptDataLoss, "accept-data-loss", false,
		"write to a server even if its settings can lose acknowledged writes")

	flags.StringVar(&s.RedisURL, "redis-url", "", "Redis, such as redis://127.0.0.1:6379/0")
	addChoice(flags, &s.RedisMode, "redis-mode", "standalone", "what --redis-url points at", "standalone", "sentinel", "cluster")
	flags.Var(&s.RedisWaitReplicas, "redis-wait-replicas",
		"how many Redis replicas must have a write before it is acknowledged; auto is one, if the master has had any")
	flags.StringSliceVar(&s.RedlockNodes, "redlock-nodes", nil, "the URLs of independent Redis servers for --lock redlock")
	s.RedisTLS.addFlags(flags, "redis", "Redis")

	flags.StringVar(&s.MySQLDSN, "mysql-dsn", "", "MySQL, such as user:password@tcp(127.0.0.1:3306)/orderd")
	flags.IntVar(&s.MySQLMaxConnections, "mysql-max-connections", sqlstore.DefaultConnections, "the most connections to MySQL")
	s.MySQLTLS.addSQLFlags(flags, "mysql", "MySQL")

	flags.StringVar(&s.PostgresURL, "postgres-url", "", "PostgreSQL, such as postgres://user:password@127.0.0.1:5432/orderd")
	flags.IntVar(&s.PostgresMaxConnections, "postgres-max-connections", sqlstore.DefaultConnections,
		"the most connections to PostgreSQL")
	s.PostgresTLS.addSQLFlags(flags, "postgres", "PostgreSQL")

	flags.StringSliceVar(&s.EtcdEndpoints, "etcd-endpoints", nil, "etcd's members, such as 127.0.0.1:2379")
	flags.StringVar(&s.EtcdUsername, "etcd-username", "", "the user to log in to etcd as")
	flags.StringVar(&s.EtcdPassword, "etcd-password", "", "that user's password")
	s.EtcdTLS.addFlags(flags, "etcd", "etcd")
}

// Check refuses settings that do not go together.
func (s *Store) Check() error {
	s.RedlockNodes = trimEntries(s.RedlockNodes)
	s.EtcdEndpoints = trimEntries(s.EtcdEndpoints)
	if s.Lock != "" && s.Lock != s.Backend && !slices.Contains([]string{Redis, MySQL, Postgres}, s.Backend) {
		return fmt.Errorf("--lock %s works only with --backend redis, mysql or postgres: choose one, or leave --lock out", s.Lock)
	}
	if s.LockTTL < lock.MinTTL {
		return fmt.Errorf("--lock-ttl must be at least %v", lock.MinTTL)
	}
	if s.Backend == Embedded && s.DataDir == "" {
		return errors.New("--data-dir is empty: name a folder")
	}
	if _, err := namespace.Clean(s.Namespace); err != nil {
		return err
	}
	return s.checkAddresses()
}

// checkAddresses refuses an address that nothing uses, because its owner believes
// that the data goes there. Whoever names the backend knows better.
func (s *Store) checkAddresses() error {
	for _, address := range []struct {
		flag, users string
		given, used bool
	}{
		{"--redis-url", "--backend redis or --replay-cache redis", s.RedisURL != "", s.Backend == Redis || s.ReplayCache == Redis},
		{"--mysql-dsn", "--backend mysql", s.MySQLDSN != "", s.Backend == MySQL},
		{"--postgres-url", "--backend postgres", s.PostgresURL != "", s.Backend == Postgres},
		{"--etcd-endpoints", "--backend etcd or --lock etcd", len(s.EtcdEndpoints) > 0, s.Backend == Etcd || s.Lock == Etcd},
		{"--redlock-nodes", "--lock redlock", len(s.RedlockNodes) > 0, s.Lock == RedLock},
	} {
		switch {
		case address.used && !address.given:
			return fmt.Errorf("%s is missing: set it for %s", address.flag, address.users)
		case address.given && !address.used && s.backendFlag != nil && !s.backendFlag.Changed:
			return fmt.Errorf("%s is set but nothing uses it: add %s, or remove it", address.flag, address.users)
		}
	}
	return nil
}

// trimEntries forgives spaces after commas, and a comma at the end.
func trimEntries(list []string) []string {
	var kept []string
	for _, entry := range list {
		if entry = strings.TrimSpace(entry); entry != "" {
			kept = append(kept, entry)
		}
	}
	return kept
}
