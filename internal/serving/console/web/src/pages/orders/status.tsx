import type { Order, Status } from "../../api/types";
import { capitalized, number } from "../../format/text";
import { Badge, type Tone } from "../../ui/states";
import { backorderedUnits, parcelsOf } from "./unitCounts";

const tones: Record<Status, Tone> = {
  waiting: "neutral",
  created: "warning",
  paying: "warning",
  paid: "info",
  shipped: "good",
  completed: "good",
  cancelled: "neutral",
  expired: "neutral",
};

export const statuses = Object.keys(tones) as Status[];

/** The statuses in which an order holds stock. */
export const openStatuses: Status[] = ["created", "paying", "paid"];

export const isUnpaid = (order: Order) => order.status === "created" || order.status === "paying";

export function StatusBadge({ order }: { order: Order }) {
  const partlyShipped = order.status === "paid" && parcelsOf(order).length > 0;
  const lacking = backorderedUnits(order);
  return (
    <span class="badges">
      <Badge tone={tones[order.status]}>{partlyShipped ? "Part shipped" : capitalized(order.status)}</Badge>
      {lacking > 0 && <Badge tone="warning">{number(lacking)} backordered</Badge>}
    </span>
  );
}
