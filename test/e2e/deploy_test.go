package e2e_test

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	_ "github.com/go-sql-driver/mysql"
	"go.yaml.in/yaml/v3"

	"github.com/orderd/orderd/internal/testkit/testbed"
)

const (
	alertsFile     = "../../deploy/prometheus/alerts.yaml"
	dashboardFile  = "../../deploy/grafana/dashboard.json"
	exampleConfig  = "../../deploy/orderd.example.yaml"
	monitoringPage = "../../docs/monitoring.md"
)

func shippedText(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// captures returns what the pattern's one group matches, wherever it does.
func captures(pattern, text string) (found []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

// dashboardAsRules turns the dashboard's queries into a file of rules, which promtool can check.
func dashboardAsRules(t *testing.T) (path, text string) {
	var dashboard struct {
		Panels []struct{ Targets []struct{ Expr string } }
	}
	if err := json.Unmarshal([]byte(shippedText(t, dashboardFile)), &dashboard); err != nil {
		t.Fatal(err)
	}
	var rules []map[string]string
	for _, panel := range dashboard.Panels {
		for _, target := range panel.Targets {
			rules = append(rules, map[string]string{"record": "panel", "expr": strings.ReplaceAll(target.Expr, "$__rate_interval", "1m")})
		}
	}
	encoded, err := yaml.Marshal(map[string]any{"groups": []any{map[string]any{"name": "dashboard", "rules": rules}}})
	path = filepath.Join(t.TempDir(), "rules.yaml")
	if err != nil || len(rules) == 0 || os.WriteFile(path, encoded, 0o600) != nil {
		t.Fatalf("cannot write the dashboard's %d queries: %v", len(rules), err)
	}
	return path, string(encoded)
}

// unexported returns the metrics that the text names and the page lacks. A name
// is any word with an underscore that is not a function, a label or a YAML key.
func (p metricsPage) unexported(text string) (missing []string) {
	for _, name := range captures(`\b([a-z]\w*_\w+[(:=]?)`, text) {
		if !strings.ContainsAny(name, "(:=") && p.values(name) == nil {
			missing = append(missing, name)
		}
	}
	return missing
}

func TestTheCheckOfMetricNamesCanFail(t *testing.T) {
	page := metricsPage("# TYPE orderd_gone_total counter\norderd_orders_total{outcome=\"accepted\"} 1\n")
	got := page.unexported(`histogram_quantile(1, rate(orderd_orders[5m])) + orderd_orders_total{a_b="c"} + orderd_gone_total + ordered_typo`)
	if want := []string{"orderd_orders", "orderd_gone_total", "ordered_typo"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestWhatIsShippedAgreesWithARunningOrderd(t *testing.T) {
	t.Parallel()
	store := testbed.Proxy(t, testbed.Redis(t).Addr)
	c := serve(t, "--backend", "redis", "--redis-url", "redis://"+store.Addr, "--namespace", testbed.Namespace(),
		"--lock", "redlock", "--redlock-nodes", testbed.RedlockNode(t).URL, "--lock-ttl", "900ms",
		"--mirror-dsn", testbed.MySQLDSN(t), "--compensation-delay", "1s", "--webhook-allow", "127.0.0.1").caller
	c.hook(newReceiver(t), `"cursor": "oldest"`)

	// A lock is renewed only when a commit outlasts a third of its TTL.
	store.DelayReplies(250 * time.Millisecond)
	testbed.Until(t, "a lock is renewed", func() bool {
		c.put("/v1/stock/A", `{"on_hand": 1}`)
		return scrapeMetrics(c).values("orderd_lock_renewal_duration_seconds_count") != nil
	})
	store.Heal()
	var page metricsPage
	documented := captures("(?m)^\\| `(orderd_\\w+)`", shippedText(t, monitoringPage))
	slices.Sort(documented)
	// Some metrics appear only once their chore has run, or their first commit has ended.
	testbed.Await(t, "the metrics to be those of "+monitoringPage, func() error {
		page = scrapeMetrics(c)
		if exported := captures(`# TYPE (orderd_\w+)`, string(page)); !slices.Equal(exported, documented) {
			return fmt.Errorf("orderd exports\n%v\nand the page lists\n%v", exported, documented)
		}
		for _, series := range captures(`(orderd_\w+\{(?:outcome|edge|result)="\w+"\}|orderd_compensation_tasks\{.*?\})`, shippedText(t, alertsFile)) {
			if page.values(series) == nil {
				return fmt.Errorf("an alert uses %s, which does not exist before its first event", series)
			}
		}
		return nil
	})

	promtool(t, string(page), "check", "metrics")
	_, queries := dashboardAsRules(t)
	for file, text := range map[string]string{alertsFile: shippedText(t, alertsFile), dashboardFile: queries} {
		if missing := page.unexported(text); missing != nil {
			t.Errorf("%s names metrics that orderd does not export: %v", file, missing)
		}
	}
}

func TestTheSpanOfAForkCoversTheLoss(t *testing.T) {
	t.Parallel()
	redis, dsn, namespace := testbed.Redis(t), testbed.MySQLDSN(t), testbed.Namespace()
	c := serve(t, "--backend", "redis", "--redis-url", redis.URL, "--namespace", namespace, "--mirror-dsn", dsn, "--compensation-delay", "1s").caller
	edge := func(name string) time.Time {
		return time.UnixMilli(int64(1000 * scrapeMetrics(c).sum(`orderd_mirror_fork_timestamp_seconds{edge="`+name+`"}`)))
	}
	start := time.Now().Add(-time.Second)
	c.put("/v1/stock/A", `{"on_hand": 1}`).want(200)
	mirrored, err := sql.Open("mysql", dsn)
	if err != nil {
		t.Fatal(err)
	}
	defer mirrored.Close()
	testbed.Until(t, "the mirror has read the write", func() bool {
		return mirrored.QueryRowContext(t.Context(), "SELECT seq FROM "+namespace+"_mirror_commits").Scan(new(uint64)) == nil
	})

	alive := time.Now()
	redis.Kill()
	dead := time.Now()
	redis.RestartEmpty()
	testbed.Until(t, "a write succeeds", func() bool { return c.put("/v1/stock/B", `{"on_hand": 1}`).status == 200 })
	testbed.Until(t, "the fork is shown", func() bool { return edge("until").After(start) })
	if from, until := edge("from"), edge("until"); from.Before(start) || from.After(dead) || until.Before(alive) {
		t.Errorf("the span is from %v until %v, and the loss came between %v and %v", from, until, alive, dead)
	}
}

func TestPromtoolAcceptsTheRulesAndTheDashboard(t *testing.T) {
	t.Parallel()
	dashboard, _ := dashboardAsRules(t)
	promtool(t, "", "check", "rules", "--lint=none", dashboard)
	promtool(t, "", "check", "config", "--syntax-only", "../../deploy/prometheus/prometheus.yml")
	promtool(t, "", "check", "rules", alertsFile)
	promtool(t, "", "test", "rules", "../../deploy/prometheus/alerts_test.yaml")
}

func TestEachAlertHasItsSection(t *testing.T) {
	alerts, sections := captures(`- alert: (\w+)`, shippedText(t, alertsFile)), captures(`(?m)^### (Orderd\w+)\n\n[^#\s]`, shippedText(t, monitoringPage))
	if alerts == nil || !slices.Equal(alerts, sections) {
		t.Errorf("the alerts are\n%v\nand the sections are\n%v", alerts, sections)
	}
}

func TestTheExampleConfigServes(t *testing.T) {
	path, err := filepath.Abs(exampleConfig)
	if err != nil {
		t.Fatal(err)
	}
	server := testbed.Orderd(t, "--config", path)
	caller{t: t, url: server.URL}.put("/v1/stock/A", `{"on_hand": 1}`).want(200)
	testbed.Until(t, "the log is in JSON", func() bool { return strings.Contains(server.Log(), `"msg":"orderd is serving"`) })

	// With every line in force, all settings load, and the first thing that orderd misses is the keys file.
	whole := filepath.Join(t.TempDir(), "orderd.yaml")
	if err := os.WriteFile(whole, regexp.MustCompile(`(?m)^#(\w)`).ReplaceAll([]byte(shippedText(t, path)), []byte("$1")), 0o600); err != nil {
		t.Fatal(err)
	}
	refusesToServe(t, "orderd-keys.yaml does not exist", "--config", whole)
}

func TestShellCompletion(t *testing.T) {
	for args, want := range map[string]string{
		"completion bash":             "complete -o default",
		"completion zsh":              "#compdef orderd",
		"completion fish":             "complete -c orderd",
		"__complete se":               "serve\t",
		"__complete key new --read":   "--read-only\t",
		"__complete serve --backend ": "embedded\nmemory\nredis\nmysql\npostgres\netcd\n",
	} {
		if stdout, stderr, code := testbed.Run(t, "", strings.Split(args, " ")...); code != 0 || !strings.Contains(stdout, want) {
			t.Errorf("orderd %s ended with %d, and printed %.200q and %q; want %q", args, code, stdout, stderr, want)
		}
	}
}
