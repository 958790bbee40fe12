import type { Item } from "../../api/types";
import { number } from "../../format/text";
import { Badge, type Tone } from "../../ui/states";

export type Availability = Item["availability"];

export const availabilities: Record<Availability, { label: string; tone: Tone }> = {
  available: { label: "Available", tone: "good" },
  low: { label: "Low", tone: "warning" },
  backorder: { label: "On backorder", tone: "warning" },
  held: { label: "All held", tone: "warning" },
  sold_out: { label: "Sold out", tone: "bad" },
  upcoming: { label: "Not on sale yet", tone: "info" },
  ended: { label: "Sale ended", tone: "neutral" },
};

/** A sale is paused by moving its start ahead. This start stands for "until further notice". */
export const farOff = "9999-01-01T00:00:00Z";

export const isPaused = ({ sale_starts_at }: Item) => Date.parse(sale_starts_at ?? "") === Date.parse(farOff);

export function AvailabilityBadge({ item }: { item: Item }) {
  const { label, tone } = availabilities[item.availability];
  return <Badge tone={tone}>{item.availability === "upcoming" && isPaused(item) ? "Paused" : label}</Badge>;
}

/** What is unusual about an item. */
export function ItemBadges({ item }: { item: Item }) {
  const missing = item.shortfall - item.backordered;
  return (
    <span class="badges">
      {item.availability !== "available" && <AvailabilityBadge item={item} />}
      {missing > 0 && <Badge tone="warning">{number(missing)} short</Badge>}
      {item.backordered > 0 && <Badge>{number(item.backordered)} backordered</Badge>}
      {item.waiting > 0 && <Badge tone="info">{number(item.waiting)} waiting</Badge>}
      {item.components.length > 0 && <Badge>Has components</Badge>}
      {!item.tracked && <Badge>Not counted</Badge>}
    </span>
  );
}

/** The API gives 10^12 for an item that nothing limits. */
export const isUnlimited = (item: Item) => !item.tracked && item.available >= 1e12;

export const availableText = (item: Item) => (isUnlimited(item) ? "No limit" : number(item.available));

export const onHandText = (item: Item) => (item.tracked ? number(item.on_hand) : "–");
