import { type Answer, api, type Once, result } from "../../api/client";
import type { Order } from "../../api/types";
import { nothingChanged } from "../../ui/edits";
import { Objection, orderChanged } from "../../ui/objection";
import { toast } from "../../ui/toast";

/** What each step of an order is given. */
export interface StepProps {
  order: Order;
  reload: () => void;
}

export const readOrder = (id: string, signal?: AbortSignal) =>
  result(api.GET("/v1/orders/{id}", { params: { path: { id } }, signal }));

export const paramsFor = (order: Order, header: Once) => ({ path: { id: order.id }, header });

/**
 * Sends a step only for the order as it was shown, and says `done` only if it changed that.
 * It reads the order first, because the API takes a step that someone else has just made for a harmless repeat.
 */
export async function takeStep(shown: Order, done: string, send: () => Promise<Answer<Order>>) {
  if ((await readOrder(shown.id)).version !== shown.version) throw new Objection(undefined, orderChanged);
  const after = await result(send());
  toast(after.version === shown.version ? nothingChanged : done);
}
