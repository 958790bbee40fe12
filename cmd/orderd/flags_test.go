package main

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/orderd/orderd/internal/testkit/golden"
	"github.com/orderd/orderd/internal/tools/config"
)

func TestCommandsAndFlagsArePinned(t *testing.T) {
	var list strings.Builder
	var describe func(*cobra.Command)
	describe = func(cmd *cobra.Command) {
		fmt.Fprintln(&list, cmd.CommandPath())
		cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
			kind := f.Value.Type()
			if words := config.Choices(f); words != nil {
				kind = strings.Join(words, "|")
			}
			fmt.Fprintf(&list, "  --%s %s = %q\n", f.Name, kind, f.DefValue)
		})
		for _, sub := range cmd.Commands() {
			if !sub.Hidden {
				describe(sub)
			}
		}
	}
	describe(newRootCommand())
	golden.Check(t, "testdata/flags.txt", list.String(), commandsAndFlags)
}

// commandsAndFlags pins each command, and each of its flags with its type or with each of its choices.
func commandsAndFlags(list string) (pins []string) {
	var command string
	for line := range strings.Lines(list) {
		words := strings.Fields(line)
		if !strings.HasPrefix(line, " ") {
			command = strings.Join(words, " ")
			pins = append(pins, command)
			continue
		}
		for kind := range strings.SplitSeq(words[1], "|") {
			pins = append(pins, command+" "+words[0]+" "+kind)
		}
	}
	return pins
}

func TestAnUpdateDropsNoCommandOrFlag(t *testing.T) {
	for from, to := range map[string]string{"orderd audit\n": "orderd check\n", "--data-dir": "--folder", "|etcd": ""} {
		golden.ExpectRefusal(t, "testdata/flags.txt", commandsAndFlags, from, to)
	}
}

func TestEverySettingOfServeIsDocumented(t *testing.T) {
	manual, err := os.ReadFile("../../docs/settings.md")
	if err != nil {
		t.Fatal(err)
	}
	newServeCommand().Flags().VisitAll(func(f *pflag.Flag) {
		if !strings.Contains(string(manual), "`--"+f.Name+"`") {
			t.Errorf("docs/settings.md lacks --%s", f.Name)
		}
	})
}
