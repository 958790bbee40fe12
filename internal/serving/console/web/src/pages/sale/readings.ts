import type { Item } from "../../api/types";
import { second } from "../../format/time";
import { isUnlimited } from "../stock/ItemBadges";

export const readEveryMs = second;

/** Past this, every other reading of the older half is dropped. */
const maxReadings = 2000;

export const figuresOf = (item: Item) => ({
  waiting: item.waiting,
  unpaid: item.unpaid,
  paid: item.reserved - item.unpaid,
  left: isUnlimited(item) ? null : item.available,
});

export type Figures = ReturnType<typeof figuresOf>;

/** An item's figures at one time. One without figures breaks the chart's lines. */
export interface Reading {
  at: number;
  figures?: Figures;
}

/** Adds a reading. A time in which nothing was read, as in an outage or a hidden tab, stays a gap. */
export function withReading(earlier: Reading[], item: Item, at: number): Reading[] {
  const last = earlier.at(-1);
  const gap = last && at - last.at > 10 * readEveryMs ? [{ at: last.at + readEveryMs }] : [];
  const all: Reading[] = [...earlier, ...gap, { at, figures: figuresOf(item) }];
  if (all.length <= maxReadings) return all;
  return all.filter(({ figures }, index) => !figures || index % 2 === 0 || index > maxReadings / 2);
}
