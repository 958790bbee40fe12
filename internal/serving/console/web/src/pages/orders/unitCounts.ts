import type { Order, Units } from "../../api/types";
import { sum } from "../../format/text";

export const unitsOf = (sku: string, lines: Units[]) =>
  sum(lines.filter((line) => line.sku === sku).map((line) => line.quantity));

/** The shipments that did leave. */
export const parcelsOf = (order: Order) => order.shipments.filter(({ voided_at }) => !voided_at);

export const backorderedUnits = (order: Order) => sum(order.allocations.map(({ backordered = 0 }) => backordered));

export interface UnitCounts {
  sku: string;
  ordered: number;
  shipped: number;
  returned: number;
}

/** What has become of each SKU of an order. Lines of one SKU count together. */
export function unitCounts(order: Order): UnitCounts[] {
  const shipped = parcelsOf(order).flatMap((shipment) => shipment.lines);
  const returned = order.returns.flatMap((taken) => taken.lines);
  return [...new Set(order.lines.map((line) => line.sku))].map((sku) => ({
    sku,
    ordered: unitsOf(sku, order.lines),
    shipped: unitsOf(sku, shipped),
    returned: unitsOf(sku, returned),
  }));
}

export const leftToShip = (order: Order) => remaining(order, ({ ordered, shipped }) => ordered - shipped);
export const leftToReturn = (order: Order) => remaining(order, ({ shipped, returned }) => shipped - returned);

function remaining(order: Order, left: (counts: UnitCounts) => number): Units[] {
  return unitCounts(order)
    .map((each) => ({ sku: each.sku, quantity: left(each) }))
    .filter(({ quantity }) => quantity > 0);
}
