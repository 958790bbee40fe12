package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/internal/tools/bench"
	"github.com/orderd/orderd/internal/tools/bench/setup"
	"github.com/orderd/orderd/internal/tools/config"
)

const maxBenchInstances = 32

// benchSetups holds the settings of the services that orderd bench starts.
type benchSetups struct {
	instances, maxBatch int
	tenants             int // that need a key
	store               config.Store
	flags               pflag.FlagSet
}

func (s *benchSetups) addFlags(flags *pflag.FlagSet) {
	s.flags.SortFlags = false
	s.flags.IntVar(&s.instances, "instances", 1, "how many processes share each store, except memory and embedded")
	s.flags.IntVar(&s.maxBatch, "max-batch", app.DefaultMaxBatch, "the most requests in one commit; 1 turns gathering off")

	// Leaving these out means that no variable or config file can point a
	// benchmark, and the erasing that follows it, at somebody's data.
	chosenBySetup := []string{"backend", "lock", "replay-cache", "namespace", "data-dir"}
	var storeFlags pflag.FlagSet
	s.store.AddFlags(&storeFlags)
	// Each setup names its backend, so the addresses of the other servers are no mistake.
	storeFlags.Lookup("backend").Changed = true
	storeFlags.VisitAll(func(f *pflag.Flag) {
		if !slices.Contains(chosenBySetup, f.Name) {
			s.flags.AddFlag(f)
		}
	})
	flags.AddFlagSet(&s.flags)
}

// given returns the flags that have been set.
func (s *benchSetups) given() setup.Settings {
	given := setup.Settings{}
	s.flags.VisitAll(func(f *pflag.Flag) {
		if !f.Changed {
			return
		}
		if list, ok := f.Value.(pflag.SliceValue); ok {
			given[f.Name] = strings.Join(list.GetSlice(), ",")
		} else {
			given[f.Name] = f.Value.String()
		}
	})
	return given
}

// choose checks the settings, and returns the named setups with what starts them.
func (s *benchSetups) choose(names []string, notes io.Writer) (setup.Launcher, []setup.Setup, error) {
	if s.instances < 1 || s.instances > maxBenchInstances {
		return setup.Launcher{}, nil, fmt.Errorf("--instances is %d: use 1 to %d", s.instances, maxBenchInstances)
	}
	if s.maxBatch < 1 {
		return setup.Launcher{}, nil, fmt.Errorf("--max-batch is %d: use 1 or more", s.maxBatch)
	}
	executable, err := os.Executable()
	if err != nil {
		return setup.Launcher{}, nil, err
	}
	launcher := setup.Launcher{Executable: executable, Given: s.given(), Instances: s.instances, Tenants: s.tenants, Erase: s.erase}
	setups, err := setup.Choose(names, launcher.Given)
	for _, chosen := range setups {
		if s.instances > 1 && chosen.OneProcess() {
			fmt.Fprintf(notes, "Note: %s lives in one process, so it runs as one instance.\n", chosen.Name)
		}
	}
	return launcher, setups, err
}

// each starts the named setups one after another, and hands each to load.
func (s *benchSetups) each(ctx context.Context, names []string, notes io.Writer, load func(bench.Target) error) error {
	launcher, setups, err := s.choose(names, notes)
	if err != nil {
		return err
	}
	for _, chosen := range setups {
		if err := launcher.With(ctx, chosen, load); err != nil {
			return fmt.Errorf("%s: %w", chosen.Name, err)
		}
	}
	return nil
}

func (s *benchSetups) erase(ctx context.Context, backend, namespace string) error {
	store := s.store
	store.Backend, store.Namespace = backend, namespace
	opened, cleanup, err := ownBackend(ctx, &store)
	if err != nil {
		return err
	}
	defer cleanup()
	return opened.Erase(ctx)
}
