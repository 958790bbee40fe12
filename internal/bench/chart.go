package bench

import (
	"bytes"
	"fmt"
	"image/color"
	"io"
	"math"
	"os"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/plotutil"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"
)

// The sizes are in points.
const (
	chartWidth  = 720
	panelHeight = 250
	legendWidth = 130
	margin      = 14
	// clusterWidth is the room for the bars of one workload, when all workloads are shown.
	clusterWidth = 64
	maxBarWidth  = 28
)

// palette has a colour for each setup that there is.
var palette = []color.RGBA{
	{0, 114, 178, 255}, {230, 159, 0, 255}, {0, 158, 115, 255}, {213, 60, 30, 255}, {130, 80, 180, 255},
	{86, 180, 233, 255}, {140, 86, 60, 255}, {226, 125, 185, 255}, {70, 70, 70, 255}, {165, 180, 40, 255},
}

// A series is what the chart shows of one setup.
type series struct {
	label   string
	color   color.Color
	shape   draw.GlyphDrawer
	latency plotter.XYs
	peaks   plotter.Values
}

// SaveChart draws P99 against the open-loop load, and below it the peak rates,
// in an SVG file. Each setup in the report must have finished the plan.
func (r *Report) SaveChart(path string) error {
	var svg bytes.Buffer
	if err := r.drawChart(&svg); err != nil {
		return err
	}
	// The library names one font, and a browser that lacks it would choose a serif. Arial has the same widths.
	portable := bytes.ReplaceAll(svg.Bytes(), []byte("Liberation Sans"), []byte("Liberation Sans,Arial,sans-serif"))
	return os.WriteFile(path, portable, 0o644)
}

func (r *Report) drawChart(w io.Writer) error {
	all, legend := r.series(), plot.NewLegend()
	peaks, err := r.peakPanel(all, &legend)
	if err != nil {
		return err
	}
	panels := [][]*plot.Plot{{peaks}}
	if len(all[0].latency) > 0 {
		latency, err := r.latencyPanel(all)
		if err != nil {
			return err
		}
		panels = [][]*plot.Plot{{latency}, {peaks}}
	}

	svg := vgsvg.New(chartWidth, vg.Length(panelHeight*len(panels)))
	page := draw.New(svg)
	page.SetColor(color.White) // A dark page behind the picture would swallow its text.
	page.Fill(page.Path())
	tiles := draw.Tiles{Rows: len(panels), Cols: 1, PadTop: margin, PadBottom: margin, PadLeft: margin, PadRight: legendWidth + margin, PadY: 2 * margin}
	for i, row := range plot.Align(panels, tiles, page) {
		panels[i][0].Draw(row[0])
	}
	legend.Top, legend.Left, legend.Padding = true, true, 5
	legend.TextStyle.Font.Variant, legend.TextStyle.Font.Size = "Sans", 10
	legend.Draw(draw.Crop(page, chartWidth-legendWidth, 0, 0, -2*margin))
	_, err = svg.WriteTo(w)
	return err
}

func (r *Report) series() []series {
	var all []series
	for i, results := range groupBy(r.Results, Result.label) {
		s := series{label: results[0].label(), color: palette[i%len(palette)], shape: plotutil.Shape(i)}
		for _, result := range results {
			if result.Offered == 0 {
				s.peaks = append(s.peaks, result.Rate)
			} else {
				// A logarithmic axis has no place for 0.
				s.latency = append(s.latency, plotter.XY{X: float64(result.Offered), Y: max(result.P99, 0.001)})
			}
		}
		all = append(all, s)
	}
	return all
}

func (r *Report) latencyPanel(all []series) (*plot.Plot, error) {
	p := newPanel(fmt.Sprintf("P99 latency against load, %s workload (lower is better)", r.Results[0].Workload), "milliseconds")
	p.X.Label.Text = "requests offered a second"
	for _, s := range all {
		line, points, err := plotter.NewLinePoints(s.latency)
		if err != nil {
			return nil, err
		}
		line.Color, line.Width = s.color, 1.5
		points.Color, points.Shape, points.Radius = s.color, s.shape, 3
		p.Add(line, points)
	}
	if p.Y.Max >= r.TimeoutMS {
		p.X.Label.Text += fmt.Sprintf(" (a point at %.0f ms means that over 1%% failed)", r.TimeoutMS)
	}
	var loads plot.ConstantTicks
	for _, point := range all[0].latency {
		loads = append(loads, tick(point.X))
	}
	p.X.Tick.Marker = loads
	spanDecades(&p.Y)
	return p, nil
}

// spanDecades makes the axis logarithmic, from one power of ten to another.
func spanDecades(axis *plot.Axis) {
	low := int(math.Floor(math.Log10(axis.Min)))
	high := max(low+1, int(math.Ceil(math.Log10(axis.Max))))
	var decades plot.ConstantTicks
	for power := low; power <= high; power++ {
		decades = append(decades, tick(math.Pow10(power)))
	}
	axis.Min, axis.Max, axis.Scale, axis.Tick.Marker = math.Pow10(low), math.Pow10(high), plot.LogScale{}, decades
}

// spanRoundNumbers makes the axis run from 0 to a whole number, in at most ten steps.
func spanRoundNumbers(axis *plot.Axis) {
	top := max(axis.Max, 1)
	stride := math.Pow10(int(math.Log10(top)))
	if stride > 1 && top < 4*stride {
		stride /= 2
	}
	var marks plot.ConstantTicks
	for value := 0.0; value < top+stride; value += stride {
		marks, axis.Max = append(marks, tick(value)), value
	}
	axis.Tick.Marker = marks
}

func tick(value float64) plot.Tick {
	return plot.Tick{Value: value, Label: strconv.FormatFloat(value, 'f', -1, 64)}
}

func (r *Report) peakPanel(all []series, legend *plot.Legend) (*plot.Plot, error) {
	p := newPanel(fmt.Sprintf("Peak rate on %d connections (higher is better)", r.Connections), "successful requests a second")
	var names []string
	for _, result := range r.Results[:len(all[0].peaks)] {
		names = append(names, result.Workload)
	}
	width := min(maxBarWidth, vg.Length(clusterWidth*len(workloads))/vg.Length(len(names)*len(all)))
	for i, s := range all {
		bars, err := plotter.NewBarChart(s.peaks, width)
		if err != nil {
			return nil, err
		}
		bars.Color, bars.LineStyle.Width = s.color, 0
		bars.Offset = width * vg.Length(2*i+1-len(all)) / 2
		p.Add(bars)
		legend.Add(s.label, bars)
	}
	p.NominalX(names...)
	p.X.Min, p.X.Max = -0.5, float64(len(names))-0.5
	spanRoundNumbers(&p.Y)
	return p, nil
}

func newPanel(title, unit string) *plot.Plot {
	p := plot.New()
	p.Title.Text, p.Title.Padding, p.Title.TextStyle.Font.Variant = title, 8, "Sans"
	p.Y.Label.Text, p.Y.Label.Padding, p.X.Label.Padding = unit, 6, 6
	for _, style := range []*draw.TextStyle{&p.X.Label.TextStyle, &p.Y.Label.TextStyle, &p.X.Tick.Label, &p.Y.Tick.Label} {
		style.Font.Variant, style.Font.Size = "Sans", 10
	}
	p.Y.Tick.Color = color.Transparent // The grid does their job, and the gap leaves room for a wider font.
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = nil, color.Gray{Y: 190}
	p.Add(grid)
	return p
}
