package setup

import (
	"maps"
	"slices"
	"strings"
	"testing"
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
