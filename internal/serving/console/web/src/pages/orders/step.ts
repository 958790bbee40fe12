import { type Answer, api, type newResult, type Once, result } from "../../api/client";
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

/** The options of a step's call, which is for no other version of the order than this. */
export const stepOn = <Body>({ id, version }: Order, header: Once, body: Body) => ({
  params: { path: { id }, header },
  body: { ...body, expected_version: version },
});

/**
 * Sends a step, and says `done` only if it changed the order as that was shown. It reads the order first, because the
 * API takes a step that someone else has just made for a harmless repeat. Pass `newResult` for one that adds something.
 */
export async function takeStep(
  shown: Order,
  done: string,
  send: () => Promise<Answer<Order>>,
  read: typeof newResult = result,
) {
  const isAsShown = (await readOrder(shown.id)).version === shown.version;
  const after = isAsShown && (await read(send()));
  if (!after) throw new Objection(undefined, orderChanged);
  toast(after.version === shown.version ? nothingChanged : done);
}
