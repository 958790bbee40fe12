package embedded

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"
)

const victimVariable = "ORDERD_TEST_VICTIM"

// The disk fills up between the check for room and the write, which Pebble
// cannot survive. The victim is this same test, in a process of its own.
func TestADiskThatFillsDuringACommitStopsTheProcessAndLosesNothing(t *testing.T) {
	const before = 20
	if os.Getenv(victimVariable) != "" {
		var full atomic.Bool
		service, _ := serve(t, refusingWrites(&full))
		stock(t, service)
		for i := range 2 * before {
			full.Store(i >= before)
			if _, err := place(t.Context(), service, fmt.Sprint("k", i)); err == nil {
				fmt.Print("k", i, "\n")
			}
		}
		return
	}

	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(t.TempDir())
	var log strings.Builder
	victim := exec.CommandContext(t.Context(), self, "-test.run=^"+t.Name()+"$")
	victim.Env, victim.Stderr = append(os.Environ(), victimVariable+"=1"), &log
	output, _ := victim.Output()
	acknowledged := strings.Fields(string(output))
	if victim.ProcessState.ExitCode() != 1 || len(acknowledged) != before || !strings.Contains(log.String(), "check the disk") {
		t.Fatalf("the victim ended with %v after %q:\n%s", victim.ProcessState, acknowledged, &log)
	}
	checkSurvivor(t, vfs.Default, acknowledged)
}
