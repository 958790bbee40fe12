import { api, result } from "./client";
import type { Item } from "./types";

/** The API takes 100, but their names must also fit into a URL that any proxy passes on. */
const skusPerCall = 20;

export const getItem = (sku: string, signal?: AbortSignal) =>
  api.GET("/v1/stock/{sku}", { params: { path: { sku } }, signal });

/** Reads those of the named items that exist. */
export async function readItems(skus: string[], signal: AbortSignal): Promise<Item[]> {
  const unread = [...new Set(skus)];
  const items: Item[] = [];
  while (unread.length > 0) {
    const query = { sku: unread.splice(0, skusPerCall) };
    items.push(...(await result(api.GET("/v1/stock", { params: { query }, signal }))).items);
  }
  return items;
}

/** Reads a page of the items that have a SKU as a component. */
export const readBundles = (sku: string, cursor: string | undefined, signal: AbortSignal) =>
  result(api.GET("/v1/stock/{sku}/bundles", { params: { path: { sku }, query: { cursor, limit: 10 } }, signal }));
