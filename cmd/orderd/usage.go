package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/orderd/orderd/internal/tools/config"
)

// The messages of cobra and pflag quote what was typed, which may hold a password. These do not.

func explainFlagError(cmd *cobra.Command, err error) error {
	invalid, isInvalid := errors.AsType[*pflag.InvalidValueError](err)
	unknown, isUnknown := errors.AsType[*pflag.NotExistError](err)
	_, isMalformed := errors.AsType[*pflag.InvalidSyntaxError](err)
	switch {
	case isInvalid:
		err = config.BadValue(invalid.GetFlag(), "--"+invalid.GetFlag().Name, invalid.Unwrap())
	case isUnknown && unknown.GetSpecifiedShortnames() != "":
		err = fmt.Errorf("unknown flag -%s: a long flag takes two dashes", unknown.GetSpecifiedName())
	case isMalformed:
		err = errors.New("a flag is two dashes and a name")
	}
	return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
}

func noArgs(cmd *cobra.Command, args []string) error {
	switch {
	case len(args) == 0:
		return nil
	case cmd.HasSubCommands():
		return fmt.Errorf("unknown command; see %s --help", cmd.CommandPath())
	}
	return fmt.Errorf("%s takes only flags: put a value that holds a space in quotes", cmd.CommandPath())
}

func oneArg(advice string) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		if len(args) != 1 {
			return errors.New(advice + ", and nothing else")
		}
		return nil
	}
}

// showHelp makes a group of commands runnable, without which cobra answers a mistyped subcommand with status 0.
func showHelp(cmd *cobra.Command, _ []string) error { return cmd.Help() }
