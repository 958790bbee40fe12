package setup

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/orderd/orderd/internal/tools/bench"
)

func TestChooseNamesWhatIsWrong(t *testing.T) {
	for names, want := range map[string]string{
		"oracle":        `no setup "oracle"`,
		"memory memory": "listed twice",
		"memory mysql":  "pass --mysql-dsn",
		"redis+setnx":   "pass --redlock-nodes",
		"redis+etcd":    "pass --etcd-endpoints",
		"all":           "pass --mysql-dsn",
	} {
		_, err := Choose(strings.Fields(names), Settings{"redis-url": "redis://r"})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", names, err, want)
		}
	}
}

func TestSetNXIsRedLockOnTheFirstNode(t *testing.T) {
	given := Settings{"redis-url": "redis://r", "redlock-nodes": "redis://a,redis://b,redis://c"}
	chosen, err := Choose([]string{"redis+setnx", "redis+redlock"}, given)
	if err != nil {
		t.Fatal(err)
	}
	for i, nodes := range []string{"redis://a", "redis://a,redis://b,redis://c"} {
		want := Settings{"backend": "redis", "lock": "redlock", "redis-url": "redis://r", "redlock-nodes": nodes}
		if got := chosen[i].settings(given); !maps.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", chosen[i].Name, got, want)
		}
	}
}

func TestChildrenGetOnlyTheirOwnSettings(t *testing.T) {
	t.Setenv("ORDERD_NAMESPACE", "live")
	got := slices.DeleteFunc(environment(Settings{"mysql-dsn": "u:p@/db"}), func(v string) bool { return !strings.HasPrefix(v, "ORDERD_") })
	if want := []string{"ORDERD_MYSQL_DSN=u:p@/db"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestEachSetupHasAColourOfItsOwnInTheChart(t *testing.T) {
	report := bench.NewReport(bench.DefaultPlan())
	for _, name := range Names() {
		report.Results = append(report.Results, bench.Result{Setup: name, Instances: 1, Workload: "hot"})
	}
	path := filepath.Join(t.TempDir(), "bench.svg")
	if err := report.SaveChart(path); err != nil {
		t.Fatal(err)
	}
	svg, err := os.ReadFile(path)
	colours := regexp.MustCompile(`fill="#\w+"`).FindAllString(string(svg), -1)
	slices.Sort(colours)
	if got := len(slices.Compact(colours)); err != nil || got != len(all) {
		t.Errorf("%d setups have %d colours (%v)", len(all), got, err)
	}
}
