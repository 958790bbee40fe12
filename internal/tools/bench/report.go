package bench

import (
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// A Report is the results of one plan on any number of targets.
type Report struct {
	Connections int      `json:"connections"`
	DurationMS  float64  `json:"duration_ms"`
	TimeoutMS   float64  `json:"timeout_ms"`
	Results     []Result `json:"results"`

	Comparisons []Comparison `json:"comparisons,omitempty"`
}

// NewReport returns a report with no results yet.
func NewReport(plan Plan) *Report {
	return &Report{
		Connections: plan.Connections,
		DurationMS:  milliseconds(plan.Duration),
		TimeoutMS:   milliseconds(plan.Timeout),
	}
}

// Breach returns an error if any store broke a promise.
func (r *Report) Breach() error {
	var sum Counts
	var setups []string
	for _, result := range r.Results {
		if result.Oversold+result.Duplicates+result.Lost > 0 {
			setups = append(setups, result.Setup)
		}
		sum.add(result.Counts)
	}
	if len(setups) == 0 {
		return nil
	}
	return fmt.Errorf("a promise was broken on %s: %d units oversold, %d duplicate orders, %d accepted orders lost",
		strings.Join(slices.Compact(setups), ", "), sum.Oversold, sum.Duplicates, sum.Lost)
}

// WriteJSON writes the report for programs.
func (r *Report) WriteJSON(w io.Writer) error {
	text, err := json.Marshal(r, json.Deterministic(true), jsontext.WithIndent("  "))
	if err == nil {
		_, err = w.Write(append(text, '\n'))
	}
	return err
}

// WriteTable writes the report for people, with the setups of each step on neighbouring rows.
func (r *Report) WriteTable(w io.Writer) error {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "WORKLOAD\tLOAD\tSETUP\t RATE/S\t  P50 MS\t  P99 MS\tSUCCESS\tOVERSOLD\tDUPLICATES\tLOST")
	rows := slices.Concat(groupBy(r.Results, Result.step)...)
	for _, row := range rows {
		// Rounding down keeps one failure in a million from showing as 100%.
		success := math.Floor(row.SuccessRate*10_000) / 100
		fmt.Fprintf(table, "%s\t%s\t%s\t%7.0f\t%8s\t%8s\t%6.2f%%\t%8d\t%10d\t%4d\n", row.Workload, row.load(), row.label(),
			row.Rate, r.latency(row.P50), r.latency(row.P99), success, row.Oversold, row.Duplicates, row.Lost)
	}
	if err := table.Flush(); err != nil {
		return err
	}
	_, err := io.WriteString(w, text.String()+failureNotes(rows)+retentionNote(rows))
	return err
}

func (r *Report) latency(ms float64) string {
	if ms >= r.TimeoutMS {
		return fmt.Sprintf(">%.0f", r.TimeoutMS)
	}
	return fmt.Sprintf("%.2f", ms)
}

func failureNotes(results []Result) string {
	var notes strings.Builder
	for _, result := range results {
		for _, cause := range slices.Sorted(maps.Keys(result.Failures)) {
			fmt.Fprintf(&notes, "  %s, %s: %d of %d %s\n",
				result.step(), result.label(), result.Failures[cause], result.Requests, cause)
		}
	}
	if notes.Len() == 0 {
		return ""
	}
	return "\nFailed requests, whose latency counts as the whole timeout:\n" + notes.String()
}

func retentionNote(results []Result) string {
	var retired int64
	for _, result := range results {
		retired += result.Retired
	}
	if retired == 0 {
		return ""
	}
	return fmt.Sprintf("\nShipped orders that the service's --retain had removed before they could be checked: %d\n", retired)
}

func (r Result) load() string {
	if r.Offered == 0 {
		return "peak"
	}
	return strconv.Itoa(r.Offered) + "/s"
}

func (r Result) step() string { return r.Workload + " at " + r.load() }

func (r Result) label() string {
	if r.Instances == 1 {
		return r.Setup
	}
	return fmt.Sprintf("%s x%d", r.Setup, r.Instances)
}

// groupBy gathers the results that have the same key, in order of first appearance.
func groupBy(results []Result, key func(Result) string) [][]Result {
	var groups [][]Result
	for _, result := range results {
		i := slices.IndexFunc(groups, func(group []Result) bool { return key(group[0]) == key(result) })
		if i < 0 {
			i = len(groups)
			groups = append(groups, nil)
		}
		groups[i] = append(groups[i], result)
	}
	return groups
}
