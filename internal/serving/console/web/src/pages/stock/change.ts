import { api, type Once, result } from "../../api/client";
import { isRefusal } from "../../api/failure";
import type { Item } from "../../api/types";
import { Objection } from "../../ui/objection";

/** What each change to an item is given. */
export interface ChangeProps {
  item: Item;
  reload: () => void;
}

export const paramsFor = (item: Item, header: Once) => ({ path: { sku: item.sku }, header });

/** A level that does not exist counts 0. */
export const onHandAt = (item: Item, location: string) =>
  item.levels.find((level) => level.location === location)?.on_hand ?? 0;

/** Removes an item, or its level at a location, unless that has other units than were shown. */
export async function removeAsShown(item: Item, once: Once, location?: string) {
  const query = { location, expected_on_hand: location ? onHandAt(item, location) : item.on_hand };
  try {
    await result(api.DELETE("/v1/stock/{sku}", { params: { ...paramsFor(item, once), query } }));
  } catch (caught) {
    if (!isRefusal(caught, "stock_changed")) throw caught;
    throw new Objection(undefined, "Its count has changed since you opened this. Close this and look at it again.");
  }
}
