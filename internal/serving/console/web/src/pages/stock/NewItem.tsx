import { useLocation } from "preact-iso/router";
import { api, type Once, optionalResult, result } from "../../api/client";
import { isRefusal } from "../../api/failure";
import { getItem } from "../../api/stock";
import { Action } from "../../ui/Dialog";
import { NumberField, TextField } from "../../ui/fields";
import { LocationField } from "../../ui/LocationField";
import { itemHref } from "../../ui/links";
import { Objection } from "../../ui/objection";
import { toast } from "../../ui/toast";
import type { Values } from "../../ui/values";

export function NewItem() {
  const { route } = useLocation();

  async function add(values: Values, header: Once) {
    const sku = values.pathSegment("sku");
    const body = {
      on_hand: values.integer("on_hand", 0),
      name: values.optional("name"),
      expected_on_hand: 0,
      location: values.optional("location"),
    };
    if (await optionalResult(getItem(sku))) throw skuTaken();
    // Should it be added just now, the expected count keeps its units from being overwritten.
    const item = await result(api.PUT("/v1/stock/{sku}", { params: { path: { sku }, header }, body })).catch(explain);
    toast("Item added");
    route(itemHref(item.sku));
  }

  return (
    <Action label="New item" submit="Add item" primary onSubmit={add}>
      <div class="field-row">
        <TextField name="sku" label="SKU" placeholder="Such as MUG-01" />
        <NumberField name="on_hand" label="Units on hand" placeholder="0" />
      </div>
      <TextField name="name" label="Name" placeholder="Optional" />
      <LocationField label="Location" />
    </Action>
  );
}

const skuTaken = () => new Objection("sku", "This SKU exists already. Recount it on its own page.");

function explain(caught: unknown): never {
  const exists = isRefusal(caught, "stock_changed") || isRefusal(caught, "location_required");
  throw exists ? skuTaken() : caught;
}
