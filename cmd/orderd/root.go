package main

import (
	"context"
	"fmt"
	"log/slog"
	"slices"

	goredis "github.com/redis/go-redis/v9"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/orderd/orderd/internal/process/telemetry"
	"github.com/orderd/orderd/internal/tools/config"
)

func newRootCommand() *cobra.Command {
	var log config.Log
	root := &cobra.Command{
		Use:   "orderd",
		Short: "orderd takes orders and holds their stock",
		Long: `orderd takes orders and holds their stock. It never oversells, and a retry never makes a second order.

Each setting is a flag, an ORDERD_* variable and a key in the YAML file named by --config,
in that order of precedence: --redis-url, ORDERD_REDIS_URL, redis_url.`,
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			known := func(flag string) bool { return hasFlag(cmd.Root(), flag) }
			if err := config.Apply(cmd.Flags(), known); err != nil {
				return err
			}
			return startLogging(cmd, log)
		},
	}
	root.PersistentFlags().String(config.FileFlag, "", "a YAML file of settings")
	log.AddFlags(root.PersistentFlags())
	root.SetFlagErrorFunc(explainFlagError)
	root.AddCommand(
		newServeCommand(),
		newStockCommand(),
		newAuditCommand(),
		newDumpCommand(),
		newRestoreCommand(),
		newBenchCommand(),
		newRecipeCommand(),
		newCompensationCommand(),
		newKeyCommand(),
		newTenantCommand(),
		newVersionCommand(),
	)
	completeChoices(root)
	return root
}

func hasFlag(cmd *cobra.Command, name string) bool {
	if cmd.Flag(name) != nil {
		return true
	}
	return slices.ContainsFunc(cmd.Commands(), func(sub *cobra.Command) bool { return hasFlag(sub, name) })
}

// completeChoices lets a shell complete the values of flags that take one of a few words.
func completeChoices(cmd *cobra.Command) {
	cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
		if words := config.Choices(f); words != nil {
			// It fails only for a flag that has a completion already.
			_ = cmd.RegisterFlagCompletionFunc(f.Name, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp))
		}
	})
	for _, sub := range cmd.Commands() {
		completeChoices(sub)
	}
}

func startLogging(cmd *cobra.Command, log config.Log) error {
	var level slog.Level
	if err := level.UnmarshalText([]byte(log.Level)); err != nil {
		return err
	}
	slog.SetDefault(telemetry.NewLogger(cmd.ErrOrStderr(), level, log.Format == "json"))
	goredis.SetLogger(redisLog{})
	return nil
}

// redisLog quietens go-redis, which otherwise prints a line for each failed dial.
type redisLog struct{}

func (redisLog) Printf(ctx context.Context, format string, args ...any) {
	slog.DebugContext(ctx, "go-redis", "detail", fmt.Sprintf(format, args...))
}
