import type { Order, Status } from "../../api/types";
import { capitalized } from "../../format/text";
import { Badge, type Tone } from "../../ui/states";
import { parcelsOf } from "./unitCounts";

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
  return <Badge tone={tones[order.status]}>{partlyShipped ? "Part shipped" : capitalized(order.status)}</Badge>;
}
