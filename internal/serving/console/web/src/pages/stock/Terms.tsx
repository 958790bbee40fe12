import { api, type Once, result } from "../../api/client";
import { getItem } from "../../api/stock";
import type { Item, Schemas } from "../../api/types";
import { count, number } from "../../format/text";
import { shortTime, toLocalInput } from "../../format/time";
import { Action } from "../../ui/Dialog";
import { saveEdits } from "../../ui/edits";
import { CheckField, NumberField, TextField } from "../../ui/fields";
import { Card, Facts } from "../../ui/layout";
import { Objection } from "../../ui/objection";
import { readUnits, SKURows } from "../../ui/SKURows";
import { Time } from "../../ui/Time";
import type { Values } from "../../ui/values";
import { type ChangeProps, paramsFor } from "./change";
import { isPaused } from "./ItemBadges";

/** How an item is sold. */
export function Terms({ item, reload }: ChangeProps) {
  return (
    <Card title="How it is sold" actions={<EditTerms item={item} reload={reload} />}>
      <div class="padded">
        <Facts
          of={[
            ["Per customer", item.limit_per_customer ? `At most ${number(item.limit_per_customer)}` : "No limit"],
            ["Backorders", item.backorder_limit ? `Up to ${count(item.backorder_limit, "unit")}` : "None"],
            ["Waiting line", item.waiting_limit ? `Up to ${count(item.waiting_limit, "unit")}` : "None"],
            ["Low stock", item.low_stock_at ? `At ${number(item.low_stock_at)} or fewer` : undefined],
            ["On sale", !item.sale_starts_at && !item.sale_ends_at && "Always"],
            [
              "Sale starts",
              isPaused(item) ? "When it is resumed" : item.sale_starts_at && <Time at={item.sale_starts_at} />,
            ],
            ["Sale ends", item.sale_ends_at && <Time at={item.sale_ends_at} />],
          ]}
        />
      </div>
    </Card>
  );
}

function EditTerms({ item, reload }: ChangeProps) {
  const save = (values: Values, once: Once) =>
    saveEdits({
      shown: termsOf(item),
      typed: readTerms(values),
      readAgain: async () => termsOf(await result(getItem(item.sku))),
      save: (edits, now) =>
        result(api.PUT("/v1/stock/{sku}", { params: paramsFor(item, once), body: requestFor(edits, now) })),
    });

  return (
    <Action label="Edit" title="How it is sold" submit="Save" onSubmit={save} onClose={reload}>
      <TextField name="name" label="Name" initial={item.name} placeholder="Optional" />
      <div class="field-row">
        <NumberField
          name="limit_per_customer"
          label="Limit per customer"
          initial={item.limit_per_customer || ""}
          placeholder="No limit"
          hint="Lifting it forgets who bought how many."
        />
        <NumberField
          name="backorder_limit"
          label="Backorders"
          initial={item.backorder_limit || ""}
          placeholder="None"
          hint="Units to sell beyond those on hand."
        />
        <NumberField
          name="waiting_limit"
          label="Waiting line"
          initial={item.waiting_limit || ""}
          placeholder="None"
          hint="Units that may wait for their turn."
        />
        <NumberField
          name="low_stock_at"
          label="Low stock at"
          initial={item.low_stock_at || ""}
          placeholder="Never"
          hint="Webhooks hear when it gets there."
        />
      </div>
      <div class="field-row">
        <TextField
          name="sale_starts_at"
          label="Sale starts"
          type="datetime-local"
          initial={toLocalInput(item.sale_starts_at)}
        />
        <TextField
          name="sale_ends_at"
          label="Sale ends"
          type="datetime-local"
          initial={toLocalInput(item.sale_ends_at)}
        />
      </div>
      <CheckField
        name="tracked"
        label="Count its units"
        initial={item.tracked}
        hint="Turn this off for gift cards, fees and bundles."
      />
      <SKURows name="components" legend="Components of one unit" add="Add a component" initial={item.components} />
    </Action>
  );
}

/** An item's terms as the form holds them, with local times. */
function termsOf(item: Item) {
  return {
    name: item.name ?? "",
    waiting_limit: item.waiting_limit,
    low_stock_at: item.low_stock_at,
    limit_per_customer: item.limit_per_customer,
    backorder_limit: item.backorder_limit,
    sale_starts_at: toLocalInput(item.sale_starts_at),
    sale_ends_at: toLocalInput(item.sale_ends_at),
    tracked: item.tracked,
    components: item.components.map(({ sku, quantity }) => ({ sku, quantity })),
  };
}

type FormTerms = ReturnType<typeof termsOf>;

function readTerms(values: Values): FormTerms {
  return {
    name: values.text("name"),
    waiting_limit: values.integer("waiting_limit", 0),
    low_stock_at: values.integer("low_stock_at", 0),
    limit_per_customer: values.integer("limit_per_customer", 0),
    backorder_limit: values.integer("backorder_limit", 0),
    sale_starts_at: values.localTime("sale_starts_at"),
    sale_ends_at: values.localTime("sale_ends_at"),
    tracked: values.checked("tracked"),
    components: readUnits(values, "components"),
  };
}

function requestFor(edits: Partial<FormTerms>, now: FormTerms): Schemas["StockRequest"] {
  const { sale_starts_at: starts, sale_ends_at: ends } = { ...now, ...edits };
  // The API compares the two only if both are sent, so that a program can stop a sale that is paused.
  if ((edits.sale_starts_at || edits.sale_ends_at) && starts && ends && ends <= starts) {
    throw new Objection("sale_ends_at", `This must be later than “Sale starts”, which is ${shortTime(starts)}.`);
  }
  const inUTC = (local?: string) => local && new Date(local).toISOString();
  return { ...edits, sale_starts_at: inUTC(edits.sale_starts_at), sale_ends_at: inUTC(edits.sale_ends_at) };
}
