package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"

	"github.com/orderd/orderd/internal/tools/bench"
	"github.com/orderd/orderd/internal/tools/bench/setup"
	"github.com/orderd/orderd/internal/tools/progress"
)

// againstRecipes is the value of --against that names no program.
const againstRecipes = "recipe"

// comparedByDefault are workloads that every yardstick can serve.
var comparedByDefault = []string{"hot", "spread"}

// A starter is [setup.Launcher.With], or its like for a yardstick.
type starter func(context.Context, setup.Setup, func(bench.Target) error) error

// compare starts both sides afresh for each workload, so that none inherits the orders of another.
func (b *benchmark) compare(ctx context.Context, names []string, notes io.Writer, report *bench.Report) error {
	launcher, setups, err := b.setups.choose(names, notes)
	if err != nil {
		return err
	}
	theirSetups, err := b.theirSetups(launcher, setups)
	if err != nil {
		return err
	}
	withYardstick, err := b.yardstick(launcher, theirSetups)
	if err != nil {
		return err
	}
	for i, chosen := range setups {
		for _, workload := range b.plan.Workloads {
			err := launcher.With(ctx, chosen, func(ours bench.Target) error {
				return withYardstick(ctx, theirSetups[i], func(theirs bench.Target) error {
					return b.compareOn(ctx, ours, theirs, workload, notes, report)
				})
			})
			if err != nil {
				return fmt.Errorf("%s: %w", chosen.Name, err)
			}
		}
	}
	return nil
}

// theirSetups returns what the yardstick runs beside each setup.
func (b *benchmark) theirSetups(launcher setup.Launcher, ours []setup.Setup) ([]setup.Setup, error) {
	if b.theirSetup == "" {
		return ours, nil
	}
	named, err := setup.Choose([]string{b.theirSetup}, launcher.Given)
	if len(named) > 1 {
		return nil, errors.New("--their-setup takes one setup")
	}
	return slices.Repeat(named, len(ours)), err
}

func (b *benchmark) yardstick(launcher setup.Launcher, setups []setup.Setup) (starter, error) {
	if b.against == againstRecipes {
		return launcher.WithRecipe, errors.Join(b.plan.CheckForRecipes(), launcher.CheckRecipes(setups))
	}
	executable, err := exec.LookPath(b.against)
	if err != nil {
		return nil, fmt.Errorf("--against takes %s, or the path of another orderd: %w", againstRecipes, err)
	}
	return launcher.WithOther(executable), nil
}

func (b *benchmark) compareOn(
	ctx context.Context, ours, theirs bench.Target, workload string, notes io.Writer, report *bench.Report,
) error {
	fmt.Fprintf(notes, "Comparing %s with %s on %s: %d rounds\n", ours.Name, theirs.Name, workload, b.plan.Rounds)
	meter := progress.Start(notes, ours.Name, int64(2*b.plan.Rounds), "steps")
	defer meter.Stop()
	comparison, err := bench.Compare(ctx, ours, theirs, b.plan, workload, func(result bench.Result) {
		report.Results = append(report.Results, result)
		meter.Add(1)
	})
	if err == nil {
		report.Comparisons = append(report.Comparisons, comparison)
	}
	return err
}
