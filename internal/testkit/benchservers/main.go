// Benchservers is `make bench`. It starts Redis, MySQL, PostgreSQL, etcd and five lock
// nodes, and runs `orderd bench` on them with its own arguments. Unless those
// name some setups, it compares them all. After --against, release1 stands for that release's binary.
package main

import (
	"context"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/orderd/orderd/internal/testkit/testbed"
	"github.com/orderd/orderd/internal/tools/bench/setup"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	host := new(testbed.Host)
	host.Exit(compare(ctx, host, os.Args[1:]))
}

// compare returns the exit status of the benchmark.
func compare(ctx context.Context, host *testbed.Host, args []string) int {
	for name, release := range map[string]testbed.Release{"release1": testbed.Release1, "release2": testbed.Release2} {
		if i := slices.Index(args, name); i >= 0 {
			args[i] = release.Binary(host)
		}
	}
	cmd := exec.CommandContext(ctx, testbed.Binary(host), append([]string{"bench"}, withSetups(args)...)...)
	cmd.Env = append(os.Environ(), startServers(host)...)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	// Ctrl-C must reach the benchmark once, through us. A second signal would end it before it has cleared up.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	if err := cmd.Run(); cmd.ProcessState == nil {
		host.Fatalf("%v", err)
	}
	return cmd.ProcessState.ExitCode()
}

func withSetups(args []string) []string {
	isSetup := func(arg string) bool { return arg == "all" || slices.Contains(setup.Names(), arg) }
	if slices.ContainsFunc(args, isSetup) {
		return args
	}
	return append([]string{"all"}, args...)
}

// startServers returns the variables that locate the servers.
func startServers(host *testbed.Host) []string {
	host.Logf("starting Redis, MySQL, PostgreSQL, etcd and the lock nodes")
	var nodes []string
	for _, node := range testbed.RedlockNodes(host) {
		nodes = append(nodes, node.URL)
	}
	return []string{
		"ORDERD_REDLOCK_NODES=" + strings.Join(nodes, ","),
		"ORDERD_REDIS_URL=" + testbed.Redis(host).URL,
		"ORDERD_MYSQL_DSN=" + testbed.MySQL(host).DSN,
		"ORDERD_POSTGRES_URL=" + testbed.Postgres(host).URL,
		"ORDERD_ETCD_ENDPOINTS=" + testbed.Etcd(host).Endpoint,
	}
}
