const numbers = new Intl.NumberFormat();
const changes = new Intl.NumberFormat(undefined, { signDisplay: "exceptZero" });

/** 1,200 */
export const number = (n: number) => numbers.format(n);

/** +1,200 */
export const signed = (n: number) => changes.format(n);

/** "1 order", "2 orders" */
export const count = (n: number, noun: string) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;

export const capitalized = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

/** What people call the API's fields. */
const fieldWords: Record<string, string> = {
  on_hand: "the count",
  expected_on_hand: "the expected count",
  external_ref: "the reference",
  payment_ref: "the payment reference",
  customer_id: "the customer",
  unit_price: "the unit price",
  limit_per_customer: "the limit per customer",
  backorder_limit: "the limit on backorders",
  waiting_limit: "the limit of the line",
  low_stock_at: "the level of low stock",
  sale_starts_at: "the sale's start",
  sale_ends_at: "the sale's end",
  hold_seconds: "the hold",
  as_of: "the time of the count",
};

/** Makes a sentence of one of the API's messages, in people's words. What it quotes is a shop's own text, and stays. */
export function sentence(message: string): string {
  const text = message.replace(/"(?:[^"\\]|\\.)*"|\b[a-z]+(?:_[a-z]+)+\b/g, (word) => fieldWords[word] ?? word);
  return capitalized(text) + (/[.?!]$/.test(text) ? "" : ".");
}

export const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);
