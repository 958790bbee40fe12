import type { FeedEvent } from "../api/types";
import { capitalized, signed } from "../format/text";
import { ItemLink } from "./links";

const titles: Record<string, string> = {
  "order.created": "Placed",
  "order.paying": "Payment started",
  "order.expired": "Hold lapsed",
  "order.extended": "Hold extended",
  "order.shipment_voided": "Parcel voided",
  "order.payment_set": "Payment reference set",
  "order.erased": "Customer erased",
  "order.waiting": "Joined the line",
  "order.partly_filled": "Backorder partly filled",
  "stock.low": "Running low",
  "stock.in_stock": "Back in stock",
  "stock.set": "Counted or edited",
  "stock.removed": "Item deleted",
};

/** An event's type in plain words. A type with no words of its own, such as a new one, reads as its name. */
export function eventTitle(type: string): string {
  return titles[type] ?? capitalized(type.replace(/^\w+\./, "").replaceAll("_", " "));
}

const maxDeltas = 5;

/** What an event did to the counts. */
export function Deltas({ of }: { of: FeedEvent }) {
  const changed = of.stock.filter((delta) => delta.on_hand_delta !== 0 || delta.reserved_delta !== 0);
  return (
    <>
      {changed.slice(0, maxDeltas).map(({ sku, location, on_hand_delta, reserved_delta }) => (
        <div key={`${sku}\n${location}`}>
          <ItemLink sku={sku} />{" "}
          <span class="muted">
            {on_hand_delta === 0 ? `${signed(reserved_delta)} held` : `${signed(on_hand_delta)} on hand`} at {location}
          </span>
        </div>
      ))}
      {changed.length > maxDeltas && <div class="muted">and {changed.length - maxDeltas} more</div>}
    </>
  );
}
