import { api, type Once } from "../../api/client";
import { money } from "../../format/money";
import { Action } from "../../ui/Dialog";
import { TextField } from "../../ui/fields";
import type { Values } from "../../ui/values";
import { explainHold, HoldField, readHoldSeconds } from "./HoldField";
import { type StepProps, stepOn, takeStep } from "./step";

export function StartPayment({ order, reload }: StepProps) {
  async function start(_: Values, once: Once) {
    await takeStep(order, "Payment started", () => api.POST("/v1/orders/{id}/start-payment", stepOn(order, once, {})));
  }
  return (
    <Action label="Start payment" onSubmit={start} onClose={reload}>
      <p>This records that the customer is paying now. The hold still lapses when it is due.</p>
    </Action>
  );
}

export function Extend({ order, reload }: StepProps) {
  async function extend(values: Values, once: Once) {
    const body = { hold_seconds: readHoldSeconds(values) };
    await takeStep(order, "Hold extended", () => api.POST("/v1/orders/{id}/extend", stepOn(order, once, body))).catch(
      explainHold,
    );
  }
  return (
    <Action label="Extend hold" onSubmit={extend} onClose={reload}>
      <HoldField label="Minutes from now" hint="A hold that already lasts longer stays as it is." />
    </Action>
  );
}

export function Pay({ order, reload }: StepProps) {
  const reacquire = order.status === "expired";
  async function pay(values: Values, once: Once) {
    const body = {
      payment_ref: values.optional("payment_ref"),
      reacquire,
    };
    await takeStep(order, "Marked as paid", () => api.POST("/v1/orders/{id}/pay", stepOn(order, once, body)));
  }
  return (
    <Action label="Mark as paid" primary={!reacquire} onSubmit={pay} onClose={reload}>
      <p>
        This records a payment of <strong>{money(order.total, order.currency)}</strong>. It takes no money.
        {reacquire && " The hold has lapsed, so the stock is taken again, if it is still there."}
      </p>
      <TextField
        name="payment_ref"
        label="Payment reference"
        hint="The payment's ID at your provider, to find it by."
      />
    </Action>
  );
}
