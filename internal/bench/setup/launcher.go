package setup

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/orderd/orderd/internal/bench"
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
	// Erase empties a namespace on the backend's server.
	Erase func(ctx context.Context, backend, namespace string) error
}

// With starts the setup on a fresh namespace or folder, and hands it to use.
// Then it stops the setup and removes its data, even if ctx has ended.
func (l Launcher) With(ctx context.Context, s Setup, use func(bench.Target) error) (err error) {
	settings, count := s.settings(l.Given), l.Instances
	if s.OneProcess() {
		dir, err := os.MkdirTemp("", "orderd-bench-")
		if err != nil {
			return fmt.Errorf("set TMPDIR to a folder that can be written: %w", err)
		}
		defer os.RemoveAll(dir)
		settings["data-dir"], count = dir, 1
	} else {
		settings["namespace"] = "bench_" + strings.ToLower(rand.Text()[:12])
	}

	var instances []*instance
	defer func() {
		err = errors.Join(err, stopAll(instances))
		// If no instance came up, the server is most likely out of reach, and holds nothing of ours.
		if len(instances) > 0 && !s.OneProcess() {
			err = errors.Join(err, l.erase(ctx, settings))
		}
	}()
	target := bench.Target{Name: s.Name}
	for range count {
		started, err := start(ctx, l.Executable, settings)
		if err != nil {
			return err
		}
		instances, target.Instances = append(instances, started), append(target.Instances, started.url)
	}
	return use(target)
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
		return fmt.Errorf("the namespace %s is left on the server, for you to remove: %w", settings["namespace"], err)
	}
	return nil
}
