import { api, type Once } from "../../api/client";
import { Action } from "../../ui/Dialog";
import { TextField } from "../../ui/fields";
import { Notice } from "../../ui/states";
import type { Values } from "../../ui/values";
import { type StepProps, stepOn, takeStep } from "./step";
import { parcelsOf } from "./unitCounts";

export function Cancel({ order, reload }: StepProps) {
  if (parcelsOf(order).length > 0) return null;
  const paid = order.status === "paid";
  async function cancel(values: Values, once: Once) {
    const body = { reason: values.optional("reason"), allow_paid: paid };
    await takeStep(order, "Order cancelled", () => api.POST("/v1/orders/{id}/cancel", stepOn(order, once, body)));
  }
  return (
    <Action label="Cancel order" title="Cancel this order?" danger onSubmit={cancel} onClose={reload}>
      <p>Any stock that it holds goes back on sale. This cannot be undone.</p>
      {paid && <Notice tone="warning">It has been paid. orderd makes no refund: do that at your provider.</Notice>}
      <TextField name="reason" label="Reason" placeholder="Optional" />
    </Action>
  );
}

export function Complete({ order, reload }: StepProps) {
  async function complete(_: Values, once: Once) {
    await takeStep(order, "Order completed", () => api.POST("/v1/orders/{id}/complete", stepOn(order, once, {})));
  }
  return (
    <Action label="Complete" title="Complete this order?" primary onSubmit={complete} onClose={reload}>
      <p>This records that it has arrived. It can still take returns.</p>
    </Action>
  );
}
