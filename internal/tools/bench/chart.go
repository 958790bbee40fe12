package bench

import (
	"bytes"
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"math"
	"os"
	"slices"
	"strconv"
)

// The sizes are in pixels. The template draws each panel's plot from 0,0 at its top left.
const (
	plotWidth   = 660
	plotHeight  = 230
	panelHeight = 330
	legendPitch = 22
	maxBarWidth = 36
)

// palette has a colour for each setup that there is.
var palette = []string{
	"#0072b2", "#e69f00", "#009e73", "#d53c1e", "#8250b4", "#56b4e9", "#8c563c", "#e27db9", "#464646", "#a5b428",
	"#002a5c", "#7fd9c0", "#a0a0a0",
}

//go:embed chart.svg.tmpl
var chartSource string

var chartTemplate = template.Must(template.New("chart").Parse(chartSource))

type chart struct {
	Height int
	Panels []panel
	Legend []legendEntry
}

type panel struct {
	Top                   int
	Title, XLabel, YLabel string
	XTicks, YTicks        []tick
	Lines                 []chartLine
	Bars                  []bar
}

type tick struct {
	At    float64
	Label string
}

type point struct{ X, Y float64 }

type chartLine struct {
	Color  string
	Points []point
}

type bar struct {
	Color               string
	X, Y, Width, Height float64
}

type legendEntry struct {
	Top          int
	Label, Color string
}

// A series is what the chart shows of one setup.
type series struct {
	color        string
	steps, peaks []Result
}

// SaveChart draws P99 against the open-loop load, and below it the peak rates,
// in an SVG file. Each setup in the report must have finished the plan.
func (r *Report) SaveChart(path string) error {
	var svg bytes.Buffer
	if err := r.drawChart(&svg); err != nil {
		return err
	}
	return os.WriteFile(path, svg.Bytes(), 0o644)
}

func (r *Report) drawChart(w io.Writer) error {
	var c chart
	var all []series
	for i, results := range groupBy(r.Results, Result.label) {
		s := series{color: palette[i%len(palette)]}
		for _, result := range results {
			if result.Offered == 0 {
				s.peaks = append(s.peaks, result)
			} else {
				s.steps = append(s.steps, result)
			}
		}
		all = append(all, s)
		c.Legend = append(c.Legend, legendEntry{Top: i * legendPitch, Label: results[0].label(), Color: s.color})
	}
	if len(all[0].steps) > 0 {
		c.add(r.latencyPanel(all))
	}
	c.add(r.peakPanel(all))
	return chartTemplate.Execute(w, c)
}

func (c *chart) add(p panel) {
	p.Top = c.Height
	c.Panels = append(c.Panels, p)
	c.Height += panelHeight
}

func (r *Report) latencyPanel(all []series) panel {
	p := panel{
		Title:  fmt.Sprintf("P99 latency against load, %s workload (lower is better)", r.Results[0].Workload),
		XLabel: "requests offered a second", YLabel: "milliseconds",
	}
	// A logarithmic axis has no place for 0.
	power := func(step Result) float64 { return math.Log10(max(step.P99, 0.001)) }
	var powers, loads []float64
	for _, s := range all {
		for _, step := range s.steps {
			powers = append(powers, power(step))
			loads = append(loads, float64(step.Offered))
		}
	}
	if slices.Max(powers) >= math.Log10(r.TimeoutMS) {
		p.XLabel += fmt.Sprintf(" (a point at %.0f ms means that over 1%% failed)", r.TimeoutMS)
	}
	lowest := math.Floor(slices.Min(powers))
	highest := max(lowest+1, math.Ceil(slices.Max(powers)))
	x := scale(0, slices.Max(loads), 0, plotWidth)
	y := scale(lowest, highest, plotHeight, 0)
	for decade := lowest; decade <= highest; decade++ {
		p.YTicks = append(p.YTicks, numberTick(y(decade), math.Pow10(int(decade))))
	}
	for _, load := range loads[:len(all[0].steps)] {
		p.XTicks = append(p.XTicks, numberTick(x(load), load))
	}
	for _, s := range all {
		line := chartLine{Color: s.color}
		for _, step := range s.steps {
			line.Points = append(line.Points, point{x(float64(step.Offered)), y(power(step))})
		}
		p.Lines = append(p.Lines, line)
	}
	return p
}

func (r *Report) peakPanel(all []series) panel {
	p := panel{
		Title:  fmt.Sprintf("Peak rate on %d connections (higher is better)", r.Connections),
		YLabel: "successful requests a second",
	}
	fastest := 1.0
	for _, s := range all {
		for _, peak := range s.peaks {
			fastest = max(fastest, peak.Rate)
		}
	}
	marks := roundNumbersTo(fastest)
	x := scale(-0.5, float64(len(all[0].peaks))-0.5, 0, plotWidth)
	y := scale(0, slices.Max(marks), plotHeight, 0)
	for _, mark := range marks {
		p.YTicks = append(p.YTicks, numberTick(y(mark), mark))
	}
	for i, peak := range all[0].peaks {
		p.XTicks = append(p.XTicks, tick{x(float64(i)), peak.Workload})
	}
	// One bar's width stays free between workloads.
	width := min(maxBarWidth, math.Floor((x(1)-x(0))/float64(len(all)+1)))
	for setup, s := range all {
		offset := width * (float64(setup) - float64(len(all))/2)
		for i, peak := range s.peaks {
			top := y(peak.Rate)
			p.Bars = append(p.Bars, bar{s.color, x(float64(i)) + offset, top, width, plotHeight - top})
		}
	}
	return p
}

// scale maps the values from low to high onto whole pixels, from start to end.
func scale(low, high, start, end float64) func(float64) float64 {
	return func(value float64) float64 { return math.Round(start + (end-start)*(value-low)/(high-low)) }
}

// roundNumbersTo runs from 0 to at least top, in at most ten steps.
func roundNumbersTo(top float64) (marks []float64) {
	stride := math.Pow10(int(math.Log10(top)))
	if stride > 1 && top < 4*stride {
		stride /= 2
	}
	for value := 0.0; value < top+stride; value += stride {
		marks = append(marks, value)
	}
	return marks
}

func numberTick(at, value float64) tick { return tick{at, strconv.FormatFloat(value, 'f', -1, 64)} }
