package setup

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/orderd/orderd/internal/tools/bench"
	"github.com/orderd/orderd/internal/tools/bench/recipe"
)

// RecipeCommand is the hidden command of orderd that serves a recipe.
const RecipeCommand = "bench-recipe"

// WithOther returns [Launcher.With] for another build of orderd.
func (l Launcher) WithOther(executable string) func(context.Context, Setup, func(bench.Target) error) error {
	l.Executable = executable
	return func(ctx context.Context, s Setup, use func(bench.Target) error) error {
		s.Name += " of " + filepath.Base(executable)
		return l.With(ctx, s, use)
	}
}

// recipe returns the textbook's way to do what the setup does. The stores that need no server are held to the fastest.
func (s Setup) recipe() string {
	switch {
	case s.backend == "mysql":
		return recipe.RowLock
	case s.backend == "postgres":
		return recipe.PostgresRowLock
	case s.backend == "etcd":
		return recipe.EtcdMutex
	case s.lock == "redlock":
		return recipe.RedLock
	}
	return recipe.Lua
}

// recipeFlags are the settings that a recipe follows, or that cannot concern it.
var recipeFlags = []string{
	"redis-url", "redlock-nodes", "mysql-dsn", "mysql-max-connections", "postgres-url", "postgres-max-connections",
	"etcd-endpoints", "instances", "max-batch", "lock-ttl",
}

// CheckRecipes returns an error if the given settings do not suit the setups' recipes.
func (l Launcher) CheckRecipes(setups []Setup) error {
	for _, flag := range slices.Sorted(maps.Keys(l.Given)) {
		if !slices.Contains(recipeFlags, flag) {
			return fmt.Errorf("a recipe connects by a plain address, and cannot follow --%s: leave it out", flag)
		}
	}
	for _, s := range setups {
		if s.OneProcess() && l.Given["redis-url"] == "" {
			return fmt.Errorf("%s is compared with Lua on Redis: pass --redis-url", s.Name)
		}
	}
	return nil
}

// WithRecipe is [Launcher.With] for the setup's recipe, which erases its own data as it stops.
func (l Launcher) WithRecipe(ctx context.Context, s Setup, use func(bench.Target) error) error {
	settings := s.settings(l.Given)
	namespace := newNamespace()
	settings["recipe"] = s.recipe()
	settings["recipe-namespace"] = namespace
	target := bench.Target{Name: s.recipe(), Recipe: true}
	started, err := l.run(ctx, RecipeCommand, settings, l.instancesOf(s), target, use)
	for _, in := range started {
		if !in.cmd.ProcessState.Success() {
			cause := errors.New(string(in.log.lastLine()))
			return errors.Join(err, leftBehind(namespace, cause))
		}
	}
	return err
}
