import uPlot from "uplot";
import type { Schemas } from "../../api/types";
import { number, sum } from "../../format/text";
import { shortTime } from "../../format/time";
import { Chart, type Series } from "../../ui/Chart";
import { Card } from "../../ui/layout";
import { Empty } from "../../ui/states";
import { barsOf, type Count } from "./bars";

type Summary = Schemas["Summary"];

const kinds: { count: Count; label: string; color: string }[] = [
  { count: "placed", label: "Placed", color: "--chart-placed" },
  { count: "paid", label: "Paid", color: "--chart-paid" },
  { count: "lapsed", label: "Lapsed", color: "--chart-lapsed" },
];

const series: Series[] = kinds.map(({ label, color }, place) => ({ label, color, solid: true, paths: barAt(place) }));

/** Draws a series as the bar at one place in each interval's group. */
function barAt(place: number) {
  const width = (chart: uPlot) => ((chart.data[0][1] ?? 0) - (chart.data[0][0] ?? 0)) / (kinds.length + 1);
  const lefts = (chart: uPlot) => Array.from(chart.data[0], (start) => start + (place + 0.5) * width(chart));
  const inScaleUnits = 1;
  return uPlot.paths.bars?.({
    radius: [0.25, 0],
    disp: {
      x0: { unit: inScaleUnits, values: lefts },
      size: { unit: inScaleUnits, values: (chart) => [width(chart) * 0.9] },
    },
  });
}

export function ActivityChart({ summary }: { summary: Summary }) {
  const { interval, starts, counts } = barsOf(
    summary,
    kinds.map(({ count }) => count),
  );
  const note = `Since ${shortTime(summary.since)}, per ${interval}.`;
  return (
    <Card title="Orders of the last day" note={note} actions={<Totals of={summary} />}>
      {summary.activity.length > 0 ? (
        <Chart
          label="Orders placed, paid and lapsed over time"
          series={series}
          data={[starts, ...counts]}
          height={210}
        />
      ) : (
        <Empty title="No orders in this time" />
      )}
    </Card>
  );
}

function Totals({ of: { activity } }: { of: Summary }) {
  return (
    <dl class="chart-totals">
      {kinds.map(({ count, label }) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd data-total={label}>{number(sum(activity.map((each) => each[count])))}</dd>
        </div>
      ))}
    </dl>
  );
}
