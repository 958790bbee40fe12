import type { Schemas } from "../../api/types";
import { hour, minute } from "../../format/time";

export type Count = "placed" | "paid" | "lapsed";

const minBars = 12;
const maxQuarters = 36;

export interface Bars {
  interval: string;
  /** The start of each interval, and for each kind its count there. */
  starts: number[];
  counts: (number | null)[][];
}

/** Lays the day out from its first order on: by the quarter of an hour while those are few, and then by the local hour. */
export function barsOf({ activity, at }: Schemas["Summary"], kinds: Count[]): Bars {
  const times = [at, ...activity.map(({ start }) => start)].map(Date.parse);
  const [oldest, newest] = [Math.min(...times), Math.max(...times)];
  const [interval, ms] = newest - oldest < maxQuarters * 15 * minute ? ["15 minutes", 15 * minute] : ["hour", hour];

  const zone = new Date(newest).getTimezoneOffset() * minute;
  const startOf = (time: number) => Math.floor((time - zone) / ms) * ms + zone;
  const bars = Math.max(minBars, (startOf(newest) - startOf(oldest)) / ms + 1);
  const starts = Array.from({ length: bars }, (_, index) => startOf(newest) - (bars - 1 - index) * ms);
  const within = Map.groupBy(activity, ({ start }) => startOf(Date.parse(start)));
  const countAt = (start: number, kind: Count) => (within.get(start) ?? []).reduce((sum, each) => sum + each[kind], 0);

  // One interval more closes the last bar's room on the axis.
  return {
    interval,
    starts: [...starts, startOf(newest) + ms],
    counts: kinds.map((kind) => [...starts.map((start) => countAt(start, kind)), null]),
  };
}
