import { api, type Once } from "../../api/client";
import { toDecimal } from "../../format/money";
import { Action } from "../../ui/Dialog";
import { CheckField, TextField } from "../../ui/fields";
import { LocationField } from "../../ui/LocationField";
import { SKURows } from "../../ui/SKURows";
import { Notice } from "../../ui/states";
import type { Values } from "../../ui/values";
import { ChargeRows } from "./ChargeRows";
import { readCharges, readLines } from "./lines";
import { type StepProps, stepOn, takeStep } from "./step";
import { Total } from "./Total";
import { parcelsOf } from "./unitCounts";

export function Amend({ order, reload }: StepProps) {
  async function amend(values: Values, once: Once) {
    const body = {
      lines: readLines(values, order.currency),
      charges: readCharges(values, order.currency),
      customer_id: values.text("customer_id"),
      locations: readLocations(values),
      reason: values.optional("reason"),
    };
    await takeStep(order, "Order amended", () => api.POST("/v1/orders/{id}/amend", stepOn(order, once, body)));
  }

  const rows = order.lines.map((line) => ({ ...line, price: toDecimal(line.unit_price ?? 0, order.currency) }));
  return (
    <Action label="Amend" title="Amend the order" submit="Save" onSubmit={amend} onClose={reload}>
      {order.status === "paid" && (
        <Notice tone="warning">
          It has been paid: settle any difference at your provider.
          {parcelsOf(order).length > 0 && " The quantities include what has shipped."}
        </Notice>
      )}
      <SKURows
        name="lines"
        legend={order.currency ? `Lines, in ${order.currency}` : "Lines"}
        add="Add a line"
        initial={rows}
        priced
      />
      <ChargeRows of={order} />
      <Total currency={order.currency} />
      <LocationField name="locations[0]" label="Move its stock to" none="Leave it where it is" />
      {order.locations.length > 0 && <CheckField name="anywhere" label="Let it draw on any location that sells" />}
      <div class="field-row">
        <TextField name="customer_id" label="Customer" initial={order.customer_id} />
        <TextField name="reason" label="Reason" placeholder="Optional" />
      </div>
    </Action>
  );
}

function readLocations(values: Values): string[] | undefined {
  const location = values.optional("locations[0]");
  if (location) return [location];
  return values.checked("anywhere") ? [] : undefined;
}
