package e2e_test

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/orderd/orderd/internal/testkit/testbed"
)

// A guide's shell blocks are one script, and its comment lines are all that the script prints.
func TestTheCommandsInTheGuidesPrintWhatTheySay(t *testing.T) {
	t.Parallel()
	for _, guide := range []string{"checkout", "retail", "tickets", "drop"} {
		t.Run(guide, func(t *testing.T) {
			t.Parallel()
			// TestTheExampleCheckout runs the example.
			text, _, _ := strings.Cut(shippedText(t, "../../docs/"+guide+".md"), "## Run the example")
			script := strings.Join(captures("(?s)```sh\n(.*?)```", text), "")
			want := strings.Join(captures(`(?m)^# (.*\n)`, script), "")
			script = strings.ReplaceAll(script, "http://127.0.0.1:8080", serve(t, "--backend", "memory").url)
			shell := exec.CommandContext(t.Context(), "sh", "-ec", `PATH=$PATH:$1; `+script, "sh", filepath.Dir(testbed.Program(t, "jq")))
			got, err := shell.CombinedOutput()
			if err != nil || want == "" || string(got) != want {
				t.Errorf("got %v and\n%s\nwant\n%s", err, got, want)
			}
		})
	}
}
