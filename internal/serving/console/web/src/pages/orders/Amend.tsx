import { api, type Once } from "../../api/client";
import { toDecimal } from "../../format/money";
import { Action } from "../../ui/Dialog";
import { CheckField, TextField } from "../../ui/fields";
import { LocationField } from "../../ui/LocationField";
import { SKURows } from "../../ui/SKURows";
import { Notice } from "../../ui/states";
import type { Values } from "../../ui/values";
import { readLines } from "./lines";
import { paramsFor, type StepProps, takeStep } from "./step";
import { Total } from "./Total";

export function Amend({ order, reload }: StepProps) {
  async function amend(values: Values, once: Once) {
    const body = {
      expected_version: order.version,
      lines: readLines(values, order.currency),
      locations: readLocations(values),
      reason: values.optional("reason"),
    };
    await takeStep(order, "Order amended", () =>
      api.POST("/v1/orders/{id}/amend", { params: paramsFor(order, once), body }),
    );
  }

  const rows = order.lines.map((line) => ({ ...line, price: toDecimal(line.unit_price ?? 0, order.currency) }));
  return (
    <Action label="Amend" title="Amend the order" submit="Save" onSubmit={amend} onClose={reload}>
      {order.status === "paid" && (
        <Notice tone="warning">
          It has been paid: settle any difference at your provider.
          {order.shipments.length > 0 && " The quantities include what has shipped."}
        </Notice>
      )}
      <SKURows
        name="lines"
        legend={order.currency ? `Lines, in ${order.currency}` : "Lines"}
        add="Add a line"
        initial={rows}
        priced
      />
      <Total currency={order.currency} />
      <LocationField name="locations[0]" label="Move its stock to" none="Leave it where it is" />
      {order.locations.length > 0 && <CheckField name="anywhere" label="Let it draw on any location that sells" />}
      <TextField name="reason" label="Reason" placeholder="Optional" />
    </Action>
  );
}

function readLocations(values: Values): string[] | undefined {
  const location = values.optional("locations[0]");
  if (location) return [location];
  return values.checked("anywhere") ? [] : undefined;
}
