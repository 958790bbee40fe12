package main

import (
	"io"
	"strings"
	"testing"
)

func TestTasksAreChosenOnTheCommandLineAlone(t *testing.T) {
	t.Setenv("ORDERD_ALL", "true")
	t.Setenv("ORDERD_MIRROR_DSN", "")
	for args, want := range map[string]string{
		"resolve":                      "give either the IDs",
		"resolve --all 7":              "give either the IDs",
		"retry 7 user:hunter2@/orderd": "argument 2 is not a task's ID",
		"resolve 7":                    "--mirror-dsn is missing",
		"retry --all":                  "--mirror-dsn is missing",
	} {
		root := newRootCommand()
		root.SetArgs(strings.Fields("compensation " + args))
		root.SetErr(io.Discard)
		if err := root.ExecuteContext(t.Context()); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("compensation %s: got %v, want %q", args, err, want)
		}
	}
}
