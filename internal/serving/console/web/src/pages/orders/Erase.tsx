import { api, result } from "../../api/client";
import { Action } from "../../ui/Dialog";
import { TextField } from "../../ui/fields";
import { Objection } from "../../ui/objection";
import { toast } from "../../ui/toast";
import type { Values } from "../../ui/values";
import type { StepProps } from "./step";

export function EraseCustomer({ order: { customer_id }, reload }: StepProps) {
  if (customer_id === "erased") return null;

  async function erase(values: Values) {
    if (values.text("confirmation") !== customer_id)
      throw new Objection("confirmation", "This is not the customer's ID.");
    await result(api.DELETE("/v1/customers/{customer_id}", { params: { path: { customer_id } } }));
    toast("The customer is being erased");
  }

  return (
    <Action label="Erase customer" title={`Erase ${customer_id}?`} danger onSubmit={erase} onClose={reload}>
      <p>
        All their orders lose their ID, notes, tracking and reasons. Counts, totals and references stay. This cannot be
        undone.
      </p>
      <TextField name="confirmation" label="Type their ID to confirm" />
    </Action>
  );
}
