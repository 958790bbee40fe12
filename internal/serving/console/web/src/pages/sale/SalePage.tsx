import { useMemo } from "preact/hooks";
import { useRoute } from "preact-iso/router";
import uPlot from "uplot";
import { result } from "../../api/client";
import { getItem } from "../../api/stock";
import type { Item } from "../../api/types";
import { number } from "../../format/text";
import { shortTime } from "../../format/time";
import { Chart, type Series } from "../../ui/Chart";
import { Figure } from "../../ui/Figure";
import { Card, Page } from "../../ui/layout";
import { itemHref, ordersHref } from "../../ui/links";
import { Loaded } from "../../ui/states";
import { RelativeTime } from "../../ui/Time";
import { useLoad } from "../../ui/useLoad";
import { AvailabilityBadge, isPaused } from "../stock/ItemBadges";
import { SaleControls } from "./controls";
import { type Figures, figuresOf, type Reading, readEveryMs, withReading } from "./readings";

const kinds: { figure: keyof Figures; label: string; note: string; color: string; tab?: string }[] = [
  { figure: "waiting", label: "Waiting", note: "Units asked for in the line", color: "--info", tab: "waiting" },
  { figure: "unpaid", label: "Unpaid", note: "Held until paid or lapsed", color: "--chart-lapsed", tab: "unpaid" },
  { figure: "paid", label: "Paid", note: "And not yet shipped", color: "--chart-paid", tab: "paid" },
  { figure: "left", label: "Left", note: "For those who come next", color: "--muted" },
];

const series: Series[] = kinds.map(({ label, color }) => ({
  label,
  color,
  paths: uPlot.paths.stepped?.({ align: 1 }),
}));

export function SalePage() {
  const { sku = "" } = useRoute().params;
  const history = useMemo(() => ({ readings: [] as Reading[] }), [sku]);
  async function read(signal: AbortSignal) {
    const item = await result(getItem(sku, signal));
    history.readings = withReading(history.readings, item, Date.now());
    return { item, readings: history.readings };
  }
  const load = useLoad(read, [sku], readEveryMs);
  const item = load.data?.item;

  return (
    <Page
      title={`Sale of ${item?.name ?? sku}`}
      parent={{ title: "The item", href: itemHref(sku) }}
      badges={item && <AvailabilityBadge item={item} />}
      actions={item && <SaleControls item={item} reload={load.reload} />}
    >
      <Loaded of={load}>
        {({ item, readings }) => (
          <>
            <Schedule item={item} />
            <Headlines item={item} />
            <Course readings={readings} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Schedule({ item }: { item: Item }) {
  const { availability, sale_starts_at: starts, sale_ends_at: ends, waiting_limit } = item;
  const startsLater = availability === "upcoming" && starts && !isPaused(item);
  return (
    <p class="muted">
      {startsLater && (
        <>
          It starts <RelativeTime at={starts} />.{" "}
        </>
      )}
      {ends && (
        <>
          It {availability === "ended" ? "ended" : "ends"} <RelativeTime at={ends} />.{" "}
        </>
      )}
      {waiting_limit > 0
        ? `Its line takes ${number(waiting_limit)} units.`
        : "It has no line: edit the item to give it one."}
    </p>
  );
}

function Headlines({ item }: { item: Item }) {
  const figures = figuresOf(item);
  return (
    <div class="figures">
      {kinds.map(({ figure, label, note, tab }) => (
        <Figure
          key={figure}
          label={label}
          note={note}
          value={figures[figure]?.toLocaleString() ?? "No limit"}
          href={tab && ordersHref({ q: item.sku, by: "sku", status: tab })}
        />
      ))}
    </div>
  );
}

function Course({ readings }: { readings: Reading[] }) {
  const times = readings.map(({ at }) => at);
  const lines = kinds.map(({ figure }) => readings.map(({ figures }) => figures?.[figure] ?? null));
  return (
    <Card title="Units over time" note={`Since you opened this page, at ${shortTime(times[0] ?? Date.now())}.`}>
      {readings.length > 1 && (
        <Chart
          label="Units waiting, unpaid, paid and left over time"
          series={series}
          data={[times, ...lines]}
          height={320}
        />
      )}
    </Card>
  );
}
