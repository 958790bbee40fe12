import type { Order } from "@vendure/core";
import { customers, references, skus } from "./names";
import type { Schemas } from "./orderd";
import { Units } from "./units";

export function unitsOf(order: Order): Units {
  return new Units(order.lines.map((line) => ({ sku: skus.of(line.productVariantId), quantity: line.quantity })));
}

/** Describes the units to orderd with charges that make its total the one that Vendure charges. */
export function contentsOf(order: Order, units = unitsOf(order)) {
  const prices = new Map(order.lines.map((line) => [skus.of(line.productVariantId), line.unitPriceWithTax]));
  const lines = units.lines.map((line) => ({ ...line, unit_price: Math.max(0, prices.get(line.sku) ?? 0) }));
  const goods = lines.reduce((sum, line) => sum + line.quantity * line.unit_price, 0);
  const charges: Schemas["Charge"][] = [
    { name: "shipping", amount: order.shippingWithTax },
    { name: "adjustments", amount: Math.max(0, order.totalWithTax) - goods - order.shippingWithTax },
  ];
  return {
    customer_id: order.customerId ? customers.of(order.customerId) : references.of(order.code),
    lines,
    charges: charges.filter(({ amount }) => amount !== 0),
  };
}
