package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/orderd/orderd/internal/tools/bench"
	"github.com/orderd/orderd/internal/tools/bench/setup"
	"github.com/orderd/orderd/internal/tools/progress"
)

// A benchmark holds the settings of orderd bench.
type benchmark struct {
	plan        bench.Plan
	setups      benchSetups
	url, apiKey string
	json        bool
	chart       string
	against     string
	theirSetup  string

	urlTyped bool // on the command line, and not taken from a variable or the config file
}

func newBenchCommand() *cobra.Command {
	b := benchmark{plan: bench.DefaultPlan()}
	cmd := &cobra.Command{
		Use:   "bench [SETUP...]",
		Short: "Load a running service, or compare backends, and check the counts",
		Long: `Load a running service, or compare backends, and check the counts.

With --url it loads that service, on SKUs of its own. Otherwise it starts each SETUP in a
fresh namespace, and erases that afterwards. The default is memory and embedded.

Setups: ` + strings.Join(setup.Names(), ", ") + `; or all.
Workloads: ` + strings.Join(bench.WorkloadNames(), ", ") + `.

With --against it loads each SETUP and a yardstick in turn, and reports the median of the ratios.

The exit status is 1 if a store oversold, made an order twice or lost one.`,
		Example: `  orderd bench
  orderd bench --url http://127.0.0.1:8080 --workloads hot,reads
  orderd bench embedded redis --redis-url redis://127.0.0.1:6379 --chart bench.svg
  orderd bench embedded --against ./older-orderd --workloads hot,hot-batch`,
		ValidArgs: append(setup.Names(), "all"),
		Args:      b.readCommandLine,
		RunE: func(cmd *cobra.Command, names []string) error {
			if b.against != "" && !cmd.Flags().Changed("workloads") {
				b.plan.Workloads = comparedByDefault
			}
			return b.run(cmd.Context(), names, cmd.OutOrStdout(), cmd.ErrOrStderr())
		},
	}
	b.addFlags(cmd.Flags())
	return cmd
}

func (b *benchmark) addFlags(flags *pflag.FlagSet) {
	flags.SortFlags = false
	flags.StringVar(&b.url, "url", "", "a running service to load; taken from the command line only")
	flags.StringVar(&b.apiKey, "api-key", "", "its API key; ORDERD_API_KEY keeps it out of the process list")
	flags.StringSliceVar(&b.plan.Workloads, "workloads", b.plan.Workloads, "the workloads whose peak is measured")
	flags.IntSliceVar(&b.plan.Rates, "rates", b.plan.Rates,
		"the open-loop steps of the first workload, in requests a second")
	flags.DurationVar(&b.plan.Duration, "duration", b.plan.Duration, "the length of each peak and step")
	flags.IntVar(&b.plan.Connections, "connections", b.plan.Connections, "the most requests in flight")
	flags.DurationVar(&b.plan.Timeout, "timeout", b.plan.Timeout, "how long a request may take, from when it was due")
	flags.BoolVar(&b.plan.PeakOnly, "peak-only", false, "leave the open-loop steps out")
	flags.BoolVar(&b.json, "json", false, "write JSON in place of the table")
	flags.StringVar(&b.chart, "chart", "", "an SVG file to draw P99 against load, and the peak rates, in")
	flags.StringVar(&b.against, "against", "", "a yardstick: recipe for the textbook's, or the path of another orderd")
	flags.StringVar(&b.theirSetup, "their-setup", "", "the setup that the yardstick runs, if not the same as this build's")
	flags.IntVar(&b.plan.Rounds, "rounds", b.plan.Rounds, "how often each side is measured, with --against")
	b.setups.addFlags(flags)
}

// readCommandLine runs before variables and the config file are applied. A URL
// that was put there for `orderd stock` names a live service, which nobody
// should flood with orders by typing `orderd bench`.
func (b *benchmark) readCommandLine(cmd *cobra.Command, names []string) error {
	b.urlTyped = cmd.Flags().Changed("url")
	if !b.urlTyped {
		return nil
	}
	if len(names) > 0 {
		return errors.New("--url loads a running service, and a list of setups starts new ones: give one or the other")
	}
	if flags := slices.Sorted(maps.Keys(b.setups.given())); len(flags) > 0 {
		return fmt.Errorf("--%s is for setups that bench starts, and cannot change the service at --url: leave it out", flags[0])
	}
	return nil
}

func (b *benchmark) check() error {
	if b.against != "" && (b.urlTyped || b.chart != "") {
		return errors.New("--against starts both sides itself and draws nothing: leave --url and --chart out")
	}
	if b.theirSetup != "" && b.against == "" {
		return errors.New("--their-setup is for a yardstick: add --against")
	}
	if b.chart != "" {
		folder, err := os.Stat(filepath.Dir(b.chart))
		if err != nil || !folder.IsDir() || !strings.EqualFold(filepath.Ext(b.chart), ".svg") {
			return fmt.Errorf("--chart is %q: name a .svg file in a folder that exists", b.chart)
		}
	}
	if err := b.plan.Check(); err != nil {
		return err
	}
	b.setups.tenants = b.plan.Tenants()
	if b.urlTyped && b.setups.tenants > 0 {
		return errors.New("the workload tenants makes a key for each of its tenants, so it needs a setup in place of --url")
	}
	return nil
}

func (b *benchmark) run(ctx context.Context, names []string, out, notes io.Writer) error {
	if err := b.check(); err != nil {
		return err
	}
	report := bench.NewReport(b.plan)
	measure, write := b.measure, report.WriteTable
	if b.against != "" {
		measure, write = b.compare, report.WriteComparisons
	}
	err := measure(ctx, names, notes, report)
	if len(report.Results) == 0 {
		return err
	}
	if err == nil && b.chart != "" {
		err = report.SaveChart(b.chart)
	}
	// A run that was cut short still shows what it measured.
	if b.json {
		write = report.WriteJSON
	}
	return errors.Join(err, write(out), report.Breach())
}

func (b *benchmark) measure(ctx context.Context, names []string, notes io.Writer, report *bench.Report) error {
	load := func(target bench.Target) error {
		fmt.Fprintf(notes, "Loading %s: %d steps of %v\n", target.Name, b.plan.Steps(), b.plan.Duration)
		meter := progress.Start(notes, target.Name, int64(b.plan.Steps()), "steps")
		defer meter.Stop()
		return bench.Run(ctx, target, b.plan, func(result bench.Result) {
			report.Results = append(report.Results, result)
			meter.Add(1)
		})
	}
	if !b.urlTyped {
		if b.url != "" && len(names) == 0 {
			fmt.Fprintln(notes, "Note: ORDERD_URL and the config file's url are not used. To load a running service, pass --url.")
		}
		return b.setups.each(ctx, names, notes, load)
	}
	target, err := bench.Running(b.url, b.apiKey)
	if err != nil {
		return err
	}
	return load(target)
}
