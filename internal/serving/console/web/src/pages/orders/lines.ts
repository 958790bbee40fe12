import type { Line, Schemas } from "../../api/types";
import { decimalsOf, fromDecimal, toDecimal } from "../../format/money";
import { Objection } from "../../ui/objection";
import { readUnits } from "../../ui/SKURows";
import type { Values } from "../../ui/values";

/** Reads an order's lines from a form. Prices are typed as people write them, and sent in minor units. */
export function readLines(values: Values, currency: string | undefined): Line[] {
  const lines = readUnits(values, "lines");
  if (lines.length === 0) throw new Objection(undefined, "An order needs at least one line.");
  const field = (index: number) => `lines[${index}].unit_price`;
  const isPriced = currency || lines.some((_, index) => values.optional(field(index)));
  if (!isPriced) return lines;
  return lines.map((units, index) => ({ ...units, unit_price: readPrice(values, field(index), currency) }));
}

export function readCharges(values: Values, currency: string | undefined): Schemas["Charge"][] {
  const charges = [];
  for (let index = 0; values.has(`charges[${index}].name`); index++) {
    const amount = readPrice(values, `charges[${index}].amount`, currency);
    charges.push({ name: values.text(`charges[${index}].name`), amount });
  }
  return charges;
}

function readPrice(values: Values, field: string, currency: string | undefined): number {
  if (!values.optional(field)) throw new Objection(field, "Enter a price, or 0.");
  const price = fromDecimal(values.text(field), currency);
  if (price !== undefined) return price;
  const example = toDecimal(12 * 10 ** decimalsOf(currency), currency);
  throw new Objection(field, currency ? `Write it like ${example}.` : "With no currency, write a whole number.");
}

export function readCurrency(values: Values): string | undefined {
  const currency = values.optional("currency")?.toUpperCase();
  if (currency && !/^[A-Z]{3}$/.test(currency)) throw new Objection("currency", "Enter three letters, such as EUR.");
  return currency;
}
