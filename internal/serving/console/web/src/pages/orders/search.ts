import { api, result } from "../../api/client";
import { asFailure } from "../../api/failure";
import type { Order, Page } from "../../api/types";
import type { Query } from "../../ui/links";
import { type Filters, orderTabs } from "./tabs";

const pageSize = 50;

/** What a search may mean besides an ID, by the API's filter. The narrowest come first. */
export const meanings = {
  external_ref: "Reference",
  payment_ref: "Payment",
  customer_id: "Customer",
  sku: "SKU",
  id_prefix: "Start of the ID",
} as const;

export type Meaning = keyof typeof meanings;

const allMeanings = Object.keys(meanings) as Meaning[];
const indexedMeanings = allMeanings.filter((meaning) => meaning !== "id_prefix");

export interface Found extends Page<Order> {
  /** The meanings that match some order, and the one that is listed. */
  matches?: Meaning[];
  by?: Meaning;
  /** Whether the status or the dates leave out orders that the search finds. */
  hides?: boolean;
}

/** Finds a page of the orders that the URL's query asks for. */
export async function findOrders(query: Query, cursor: string | undefined, signal: AbortSignal): Promise<Found> {
  const tab = orderTabs[query.status ?? ""];
  const filters = {
    ...tab?.filters(),
    created_from: localMidnight(query.from, 0),
    created_before: localMidnight(query.to, 1),
  };
  const list = (terms: Filters) =>
    result(api.GET("/v1/orders", { params: { query: { ...terms, cursor, limit: pageSize } }, signal }));
  async function listFiltered(search: Filters) {
    const page = await list({ ...filters, ...search });
    return { ...page, items: page.items.filter((order) => tab?.keeps?.(order) ?? true) };
  }
  if (!query.q) return listFiltered({});

  const [order, matches] = await Promise.all([orderWithID(query.q, signal), meaningsOf(query.q, signal)]);
  if (order) return { items: [order] };
  const shortID = /^([0-9a-f]{6,})(…|\.\.\.)?$/.exec(query.q.toLowerCase())?.[1];
  const by = allMeanings.find((meaning) => meaning === query.by) ?? matches[0] ?? (shortID && "id_prefix");
  if (!by) return { items: [] };

  const search = { [by]: by === "id_prefix" ? (shortID ?? query.q) : query.q };
  const isFiltered = Object.values(filters).some(Boolean);
  const [page, unfiltered] = await Promise.all([
    listFiltered(search),
    isFiltered ? list({ ...search, order: filters.order }) : undefined,
  ]);
  const hides = unfiltered?.items.some(({ id }) => !page.items.some((listed) => listed.id === id));
  return { ...page, matches, by, hides };
}

function localMidnight(date: string | undefined, daysLater: number): string | undefined {
  const midnight = new Date(`${date}T00:00`);
  midnight.setDate(midnight.getDate() + daysLater);
  return date && !Number.isNaN(midnight.getTime()) ? midnight.toISOString() : undefined;
}

async function orderWithID(id: string, signal: AbortSignal): Promise<Order | undefined> {
  if (!/^[\w-]+$/.test(id)) return undefined; // As part of a path, other text could lead to another route.
  return result(api.GET("/v1/orders/{id}", { params: { path: { id } }, signal })).catch(unlessOutage);
}

/** Asks each index for one order, to learn what the text is. */
async function meaningsOf(text: string, signal: AbortSignal): Promise<Meaning[]> {
  const probe = (meaning: Meaning) =>
    result(api.GET("/v1/orders", { params: { query: { [meaning]: text, limit: 1 } }, signal })).catch(unlessOutage);
  const pages = await Promise.all(indexedMeanings.map(probe));
  const sure = indexedMeanings.filter((_, index) => pages[index]?.items.length);
  // While the indexes are being filled, an empty page need not be the last.
  return sure.length > 0 ? sure : indexedMeanings.filter((_, index) => pages[index]?.next_cursor);
}

/** Text that the API refuses as a name matches nothing. */
function unlessOutage(caught: unknown): undefined {
  if (asFailure(caught).isOutage) throw caught;
}
