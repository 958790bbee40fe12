import { readItems } from "../../api/stock";
import type { Item, Order, Units } from "../../api/types";
import { number } from "../../format/text";
import { Notice } from "../../ui/states";
import { useLoad } from "../../ui/useLoad";
import { unitsOf } from "./unitCounts";

/** Warns of what a location lacks for a parcel. orderd ships it all the same, since the parcel may be real and the count wrong. */
export function Lacking({ order, parcel, location }: { order: Order; parcel: Units[]; location: string }) {
  const skus = [...order.lines, ...order.allocations].map(({ sku }) => sku);
  const items = useLoad((signal) => readItems(skus, signal), [skus]).data ?? [];
  const needed = withComponents(parcel, items);
  const heldThere = order.allocations.filter((allocation) => allocation.location === location);

  const lacks = items.flatMap(({ sku, tracked, levels }) => {
    const { on_hand = 0, reserved = 0 } = levels.find((level) => level.location === location) ?? {};
    const usable = Math.max(0, on_hand - reserved + unitsOf(sku, heldThere));
    const wanted = unitsOf(sku, needed);
    return tracked && wanted > usable ? [`${number(usable)} of the ${number(wanted)} × ${sku}`] : [];
  });
  if (lacks.length === 0) return null;
  return (
    <Notice tone="warning">
      By the books, {location} has only {lacks.join(", ")} for this order. If the parcel does leave from there, recount
      it afterwards.
    </Notice>
  );
}

function withComponents(parcel: Units[], items: Item[]): Units[] {
  return parcel.flatMap((line) => {
    const components = items.find(({ sku }) => sku === line.sku)?.components ?? [];
    return [line, ...components.map(({ sku, quantity }) => ({ sku, quantity: quantity * line.quantity }))];
  });
}
