/** Changes to a query. An empty value removes its parameter. */
export type Query = Record<string, string | undefined>;

export function withQuery(path: string, query: Query): string {
  const entries = Object.entries(query).filter((entry): entry is [string, string] => Boolean(entry[1]));
  return entries.length > 0 ? `${path}?${new URLSearchParams(entries)}` : path;
}

export const itemHref = (sku: string) => `/console/stock/${encodeURIComponent(sku)}`;
export const saleHref = (sku: string) => `${itemHref(sku)}/sale`;
export const stockHref = (query: Query = {}) => withQuery("/console/stock", query);
export const orderHref = (id: string) => `/console/orders/${encodeURIComponent(id)}`;
export const ordersHref = (query: Query = {}) => withQuery("/console/orders", query);

/** What people call an order: the shop's own reference, or else the start of its ID. */
export const orderName = (id: string, reference?: string) => reference ?? `${id.slice(0, 8)}…`;

export function ItemLink({ sku }: { sku: string }) {
  return <a href={itemHref(sku)}>{sku}</a>;
}

export function OrderLink({ id, reference }: { id: string; reference?: string }) {
  return <a href={orderHref(id)}>{orderName(id, reference)}</a>;
}
