package main

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/orderd/orderd/internal/serving/mirror"
	"github.com/orderd/orderd/internal/storage/namespace"
	"github.com/orderd/orderd/internal/tools/config"
)

func newCompensationCommand() *cobra.Command {
	group := &cobra.Command{
		Use:   "compensation",
		Short: "Look after the tasks that the MySQL mirror opens",
		Args:  noArgs,
		RunE:  showHelp,
	}
	group.AddCommand(
		newTaskListCommand(),
		newTaskChangeCommand("retry", "Hand FAILED tasks back to the worker",
			"handed back to the worker", (*mirror.TaskList).Retry),
		newTaskChangeCommand("resolve", "Close FAILED tasks that were settled by hand",
			"closed", (*mirror.TaskList).Resolve),
	)
	return group
}

func newTaskListCommand() *cobra.Command {
	var statuses []string
	cmd := &cobra.Command{Use: "list", Short: "List tasks, oldest first", Args: noArgs}
	cmd.Flags().StringSliceVar(&statuses, "status", []string{string(mirror.Pending), string(mirror.Failed)},
		"the statuses to list: PENDING, FAILED, SUCCESS")
	return withTaskList(cmd, func(taskList *mirror.TaskList) error {
		return taskList.Print(cmd.Context(), cmd.OutOrStdout(), statuses)
	})
}

func newTaskChangeCommand(
	verb, short, done string, change func(*mirror.TaskList, context.Context, []uint64) (int64, error),
) *cobra.Command {
	var ids []uint64
	cmd := &cobra.Command{Use: verb + " [ID...]", Short: short}
	all := cmd.Flags().Bool("all", false, verb+" every FAILED task")
	// This runs before variables and the config file are applied, so --all counts only if it was typed.
	cmd.Args = func(_ *cobra.Command, args []string) (err error) {
		if *all == (len(args) > 0) {
			return errors.New("give either the IDs that orderd compensation list shows, or --all")
		}
		ids, err = parseTaskIDs(args)
		return err
	}
	return withTaskList(cmd, func(taskList *mirror.TaskList) error {
		changed, err := change(taskList, cmd.Context(), ids)
		if err == nil {
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "Tasks %s: %d\n", done, changed)
		}
		return err
	})
}

// parseTaskIDs does not quote a bad argument, which may be a DSN that lost its flag.
func parseTaskIDs(args []string) (ids []uint64, err error) {
	ids = make([]uint64, len(args))
	for i, arg := range args {
		if ids[i], err = strconv.ParseUint(arg, 10, 64); err != nil {
			return nil, fmt.Errorf("argument %d is not a task's ID: use the first column of orderd compensation list", i+1)
		}
	}
	return ids, nil
}

// withTaskList gives a command the mirror's settings, and runs it with a connection.
func withTaskList(cmd *cobra.Command, run func(*mirror.TaskList) error) *cobra.Command {
	var settings config.Mirror
	settings.AddFlags(cmd.Flags())
	name := cmd.Flags().String("namespace", namespace.Default, "the namespace that orderd serve runs in")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if settings.DSN == "" {
			return errors.New("--mirror-dsn is missing: give the one that orderd serve has")
		}
		tls, err := settings.TLS.Load()
		if err != nil {
			return err
		}
		taskList, err := mirror.OpenTaskList(cmd.Context(), mirror.Config{DSN: settings.DSN, Namespace: *name, TLS: tls})
		if err != nil {
			return err
		}
		defer closer(taskList)()
		return run(taskList)
	}
	return cmd
}
