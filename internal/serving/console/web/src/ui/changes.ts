import type { FeedEvent, Schemas, Units } from "../api/types";
import { money } from "../format/money";
import { number } from "../format/text";
import { shortTime } from "../format/time";

type Contents = Schemas["Contents"];

/** What an event changed in an order's contents or an item's terms, a phrase for each. Amounts need the order's currency. */
export function changesOf({ edit, terms }: FeedEvent, currency?: string): string[] {
  if (terms) return newTerms(terms);
  if (!edit) return [];
  const [from, to] = [partsOf(edit.from, currency), partsOf(edit.to, currency)];
  const names = new Set([...from.keys(), ...to.keys()]);
  return [...names].map((name) => `${name}: ${from.get(name) ?? "none"} → ${to.get(name) ?? "none"}`);
}

function partsOf(side: Contents, orderCurrency: string | undefined): Map<string, string> {
  const price = (minor: number) => money(minor, side.currency ?? orderCurrency);
  const parts = new Map<string, string>();
  function add(name: string, value: string | number | undefined) {
    if (value) parts.set(name, [parts.get(name), value].filter(Boolean).join(", "));
  }
  for (const { sku, quantity, unit_price = 0 } of side.lines ?? [])
    add(sku, `${number(quantity)} at ${price(unit_price)}`);
  for (const { name, amount } of side.charges ?? []) add(name, price(amount));
  for (const [key, value] of Object.entries(side.metadata ?? {})) add(key, `“${value}”`);
  add("Customer", side.customer_id);
  add("Currency", side.currency);
  add("Only from", side.locations?.join(", "));
  add("Seconds of its hold", side.hold_seconds);
  add("Risk level", side.risk_level);
  return parts;
}

function newTerms(terms: Schemas["Terms"]): string[] {
  const limit = (units?: number) => units !== undefined && (units > 0 ? number(units) : "none");
  const time = (at?: string) => at !== undefined && (at ? shortTime(at) : "not set");
  const list = (units?: Units[]) =>
    units && (units.map(({ sku, quantity }) => `${quantity} × ${sku}`).join(", ") || "none");
  const values = {
    Name: terms.name !== undefined && (terms.name || "none"),
    "Waiting line": limit(terms.waiting_limit),
    "Low stock at": limit(terms.low_stock_at),
    "Limit per customer": limit(terms.limit_per_customer),
    Backorders: limit(terms.backorder_limit),
    "Sale starts": time(terms.sale_starts_at),
    "Sale ends": time(terms.sale_ends_at),
    Counted: terms.tracked !== undefined && (terms.tracked ? "yes" : "no"),
    Components: list(terms.components),
  };
  return Object.entries(values).flatMap(([label, value]) => (value ? `${label}: ${value}` : []));
}
