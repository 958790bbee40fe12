package bench

import (
	"encoding/xml"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestTablePutsSetupsSideBySideAndHidesNoFailure(t *testing.T) {
	fine := Figures{Requests: 100_000, Rate: 2000, P50: 1.5, P99: 20, SuccessRate: 1}
	flawed := Figures{Requests: 100_000, Rate: 1999.9, P50: 2, P99: 10_000, SuccessRate: 0.99999, Failures: map[string]int64{"HTTP 503": 1}}
	report := NewReport(DefaultPlan())
	report.Results = []Result{
		{Setup: "memory", Instances: 1, Workload: "hot", Figures: fine},
		{Setup: "memory", Instances: 1, Workload: "hot", Offered: 2000, Figures: fine},
		{Setup: "redis", Instances: 3, Workload: "hot", Figures: flawed, Counts: Counts{Oversold: 1, Duplicates: 2, Lost: 3, Retired: 4}},
	}
	const want = `WORKLOAD  LOAD    SETUP      RATE/S    P50 MS    P99 MS  SUCCESS  OVERSOLD  DUPLICATES  LOST
hot       peak    memory       2000      1.50     20.00  100.00%         0           0     0
hot       peak    redis x3     2000      2.00    >10000   99.99%         1           2     3
hot       2000/s  memory       2000      1.50     20.00  100.00%         0           0     0

Failed requests, whose latency counts as the whole timeout:
  hot at peak, redis x3: 1 of 100000 HTTP 503

Shipped orders that the service's --retain had removed before they could be checked: 4
`
	var got strings.Builder
	if err := report.WriteTable(&got); err != nil || got.String() != want {
		t.Errorf("got %v and\n%s\nwant\n%s", err, &got, want)
	}
}

// Programs read these names, so a release may add to them but never change one.
func TestJSONKeepsItsNames(t *testing.T) {
	report := NewReport(DefaultPlan())
	report.Results = []Result{{Setup: "memory", Instances: 1, Workload: "hot", Figures: newMeter(time.Second).figures(time.Second)}}
	const want = `{"connections":256,"duration_ms":1000,"timeout_ms":10000,"results":[{"setup":"memory","instances":1,"workload":"hot",` +
		`"offered":0,"requests":0,"rate":0,"p50_ms":0,"p99_ms":0,"success_rate":0,"failures":{},` +
		`"orders":0,"retired":0,"oversold":0,"duplicates":0,"lost":0}]}`
	var got strings.Builder
	if err := report.WriteJSON(&got); err != nil || strings.Join(strings.Fields(got.String()), "") != want {
		t.Errorf("got %v and\n%s", err, &got)
	}
}

func TestChartIsSmallAndNamesEverySetup(t *testing.T) {
	for name, c := range map[string]struct {
		setups  int
		rates   []int
		figures Figures
	}{
		"every setup": {len(palette), DefaultPlan().Rates, Figures{Rate: 12345, P99: 12}},
		"no steps":    {2, nil, Figures{Rate: 12345, P99: 12}},
		"all zero":    {1, []int{100}, Figures{}},
	} {
		t.Run(name, func(t *testing.T) {
			plan := DefaultPlan()
			plan.Rates = c.rates
			report := NewReport(plan)
			for i := range c.setups {
				for _, s := range plan.steps() {
					report.Results = append(report.Results,
						Result{Setup: fmt.Sprintf("<%d>", i), Instances: 1, Workload: s.workload.name, Offered: s.rate, Figures: c.figures})
				}
			}
			var svg strings.Builder
			if err := report.drawChart(&svg); err != nil {
				t.Fatal(err)
			}
			var picture struct {
				Texts []string `xml:"g>text"`
			}
			if err := xml.Unmarshal([]byte(svg.String()), &picture); err != nil {
				t.Fatal(err)
			}
			for _, result := range report.Results {
				if !slices.Contains(picture.Texts, result.Setup) || !slices.Contains(picture.Texts, result.Workload) {
					t.Fatalf("%s or %s is not among the labels %q", result.Setup, result.Workload, picture.Texts)
				}
			}
			if svg.Len() > 50_000 || strings.Contains(svg.String(), "NaN") {
				t.Errorf("the chart has %d bytes, or a point that is nowhere", svg.Len())
			}
		})
	}
}
