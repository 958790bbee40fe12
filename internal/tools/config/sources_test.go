package config_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/spf13/pflag"

	"github.com/orderd/orderd/internal/tools/config"
)

func load(t *testing.T, file string, args ...string) (*config.Serve, error) {
	path := filepath.Join(t.TempDir(), "orderd.yaml")
	if err := os.WriteFile(path, []byte(file), 0o600); err != nil {
		t.Fatal(err)
	}
	var settings config.Serve
	flags := pflag.NewFlagSet("serve", pflag.ContinueOnError)
	flags.String(config.FileFlag, path, "")
	settings.AddFlags(flags)
	if err := flags.Parse(args); err != nil {
		return nil, err
	}
	if err := config.Apply(flags, func(name string) bool { return flags.Lookup(name) != nil || name == "api-key" }); err != nil {
		return nil, err
	}
	return &settings, settings.Check()
}

func TestAFlagBeatsAVariableWhichBeatsTheFile(t *testing.T) {
	t.Setenv("ORDERD_MAX_BATCH", "2")
	t.Setenv("ORDERD_RETAIN", "2h")
	t.Setenv("ORDERD_STALE_READS", "")
	got, err := load(t, "max_batch: 3\nretain: 3h\nstale_reads: 3s\nlisten:\napi_key: for another command\n", "--max-batch=1")
	if err != nil || got.MaxBatch != 1 || got.Retain != 2*time.Hour || got.StaleReads != 3*time.Second || got.Listen != "127.0.0.1:8080" {
		t.Fatalf("got %+v, %v", got, err)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for _, file := range []string{
		"backend: etcd\netcd_endpoints: [a:1, b:2]",
		"\ufeff# Ours\r\nbackend: \"etcd\"  \r\n\r\netcd_endpoints:\r\n  - a:1\r\n  - b:2\r\n",
		"---\nbackend: etcd\netcd_endpoints: a:1, b:2,\n---\n",
		`{"backend": "etcd", "etcd_endpoints": "a:1,b:2"}`,
	} {
		if got, err := load(t, file); err != nil || !slices.Equal(got.Store.EtcdEndpoints, []string{"a:1", "b:2"}) {
			t.Errorf("%q: got %+v, %v", file, got, err)
		}
	}
}

func TestWrongSettingsAreNamedWithoutTheirSecrets(t *testing.T) {
	for file, want := range map[string]string{
		"listen: a:1\nredis_uri: hunter2":        `line 2: "redis_uri" is not a setting`,
		"redis-url: hunter2":                     "write redis-url as redis_url",
		"mysql_dsn:root:hunter2@/db":             "key: value",
		"retain: 1h\nretain: 2h":                 "already set on line 1",
		"retain: 30":                             "retain must be a duration with a unit",
		"retain: 1h\nreceipt_floor: 2h":          "raise --retain",
		"rate_limit: hunter2":                    "rate_limit must be a number",
		"max_batch: 0":                           "--max-batch must be at least 1",
		"backend: oracle":                        "choose one of embedded, memory",
		"listen: [a, hunter2]":                   "listen takes one plain value",
		"retain: 1h\n---\nlisten: a:1":           "second YAML document",
		"listen: a:1\n\tretain: hunter2":         "not valid YAML",
		"mysql_dsn: root:hunter2@/db":            "--mysql-dsn is set but nothing uses it",
		"backend: redis":                         "--redis-url is missing",
		"replay_cache: redis":                    "--redis-url is missing",
		"lock: redlock\nredlock_nodes: hunter2":  "works only with --backend redis, mysql or postgres",
		"backend: memory\nnamespace: 'Robert;-'": "lower-case letter",
	} {
		if _, err := load(t, file); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q: got %v, want %q", file, err, want)
		}
	}
}

func TestNamingTheBackendAllowsASpareAddress(t *testing.T) {
	if _, err := load(t, "mysql_dsn: root@/db", "--backend=memory"); err != nil {
		t.Fatal(err)
	}
}
