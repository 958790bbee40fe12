import { useLocation } from "preact-iso/router";
import { api, newResult, type Once, result } from "../../api/client";
import { isRefusal } from "../../api/failure";
import { Action } from "../../ui/Dialog";
import { TextField } from "../../ui/fields";
import { LocationField } from "../../ui/LocationField";
import { orderHref } from "../../ui/links";
import { Objection } from "../../ui/objection";
import { SKURows } from "../../ui/SKURows";
import { toast } from "../../ui/toast";
import type { Values } from "../../ui/values";
import { ChargeRows } from "./ChargeRows";
import { explainHold, HoldField, readHoldSeconds } from "./HoldField";
import { readCharges, readCurrency, readLines } from "./lines";
import { Total } from "./Total";

/** Places an order by hand. `currency` is the one to suggest. */
export function PlaceOrder({ currency }: { currency?: string }) {
  const { route } = useLocation();

  async function place(values: Values, header: Once) {
    const body = readOrder(values);
    const call = api.POST("/v1/orders", { params: { header }, body });
    // Without a reference, a repeat can only be of an earlier try of this form.
    const placing = body.external_ref ? newResult(call) : result(call);
    const order = await placing.catch(explainHold).catch(explainReference);
    if (!order) throw referenceTaken();
    toast("Order placed");
    route(orderHref(order.id));
  }

  return (
    <Action label="New order" submit="Place order" primary onSubmit={place}>
      <div class="field-row">
        <TextField name="customer_id" label="Customer" />
        <TextField name="external_ref" label="Reference" placeholder="Optional" />
      </div>
      <SKURows name="lines" legend="Lines" add="Add a line" priced />
      <ChargeRows />
      <Total />
      <div class="field-row">
        <TextField name="currency" label="Currency" initial={currency} placeholder="Such as EUR" />
        <HoldField label="Hold for (minutes)" />
      </div>
      <LocationField name="locations[0]" label="Take stock from" none="Any location that sells" />
    </Action>
  );
}

function readOrder(values: Values) {
  const currency = readCurrency(values);
  const location = values.optional("locations[0]");
  return {
    customer_id: values.text("customer_id"),
    external_ref: values.optional("external_ref"),
    lines: readLines(values, currency),
    charges: readCharges(values, currency),
    currency,
    hold_seconds: readHoldSeconds(values),
    locations: location ? [location] : undefined,
  };
}

const referenceTaken = () =>
  new Objection("external_ref", "An order has this reference already, so no new one was placed.");

/** A repeat of an order that has ended is refused as ended, which here means that its reference is taken. */
function explainReference(caught: unknown): never {
  const taken = ["external_ref_reused", "order_expired", "order_cancelled"].some((code) => isRefusal(caught, code));
  throw taken ? referenceTaken() : caught;
}
