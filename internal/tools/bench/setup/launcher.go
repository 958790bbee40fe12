package setup

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/orderd/orderd/internal/tools/bench"
)

const eraseTimeout = 5 * time.Minute

// A Launcher starts setups, and clears up after them.
type Launcher struct {
	// Executable is the path of orderd.
	Executable string
	// Given goes to every instance. It locates the servers.
	Given Settings
	// Instances is how many processes share a store that can be shared.
	Instances int
	// Tenants is how many get a key. With 0 the service has no keys.
	Tenants int
	// Erase empties a namespace on the backend's server.
	Erase func(ctx context.Context, backend, namespace string) error
}

// With starts the setup on a fresh namespace or folder, and hands it to use.
// Then it stops the setup and removes its data, even if ctx has ended.
func (l Launcher) With(ctx context.Context, s Setup, use func(bench.Target) error) error {
	dir, err := os.MkdirTemp("", "orderd-bench-")
	if err != nil {
		return fmt.Errorf("set TMPDIR to a folder that can be written: %w", err)
	}
	defer os.RemoveAll(dir)
	settings, target := s.settings(l.Given), bench.Target{Name: s.Name}
	if s.OneProcess() {
		settings["data-dir"] = filepath.Join(dir, "data")
	} else {
		settings["namespace"] = newNamespace()
	}
	if l.Tenants > 0 {
		settings["keys-file"] = filepath.Join(dir, "keys.yaml")
		if target.TenantKeys, err = writeKeys(settings["keys-file"], l.Tenants); err != nil {
			return err
		}
		target.APIKey = target.TenantKeys[0]
	}
	started, err := l.run(ctx, "serve", settings, l.instancesOf(s), target, use)
	// If no instance came up, the server is most likely out of reach, and holds nothing of ours.
	if len(started) > 0 && !s.OneProcess() {
		err = errors.Join(err, l.erase(ctx, settings))
	}
	return err
}

// writeKeys makes a keys file with a key for each of so many tenants, and returns the keys.
func writeKeys(path string, tenants int) ([]string, error) {
	keys := make([]string, tenants)
	var file []byte
	for i := range keys {
		keys[i] = rand.Text()
		file = fmt.Appendf(file, "- {tenant: shop%d, sha256: \"%x\"}\n", i, sha256.Sum256([]byte(keys[i])))
	}
	return keys, os.WriteFile(path, file, 0o600)
}

func newNamespace() string { return "bench_" + strings.ToLower(rand.Text()[:12]) }

func (l Launcher) instancesOf(s Setup) int {
	if s.OneProcess() {
		return 1
	}
	return l.Instances
}

// run hands use the target with so many instances of a command. It returns those that came up, all stopped.
func (l Launcher) run(
	ctx context.Context, command string, settings Settings, count int, target bench.Target, use func(bench.Target) error,
) (instances []*instance, err error) {
	defer func() { err = errors.Join(err, stopAll(instances)) }()
	for range count {
		started, err := start(ctx, l.Executable, command, settings)
		if err != nil {
			return instances, err
		}
		instances = append(instances, started)
		target.Instances = append(target.Instances, started.url)
	}
	return instances, use(target)
}

func stopAll(instances []*instance) error {
	errs := make([]error, len(instances))
	var stopping sync.WaitGroup
	for i, instance := range instances {
		stopping.Go(func() { errs[i] = instance.stop() })
	}
	stopping.Wait()
	return errors.Join(errs...)
}

func (l Launcher) erase(ctx context.Context, settings Settings) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), eraseTimeout)
	defer cancel()
	if err := l.Erase(ctx, settings["backend"], settings["namespace"]); err != nil {
		return leftBehind(settings["namespace"], err)
	}
	return nil
}

func leftBehind(namespace string, cause error) error {
	return fmt.Errorf("the namespace %s is left on the server, for you to remove: %w", namespace, cause)
}
