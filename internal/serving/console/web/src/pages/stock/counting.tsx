import { useRef } from "preact/hooks";
import { api, type Once, result } from "../../api/client";
import { isRefusal } from "../../api/failure";
import type { Item, Location } from "../../api/types";
import { number } from "../../format/text";
import { Action } from "../../ui/Dialog";
import { NumberField, SelectField, TextField } from "../../ui/fields";
import { Objection } from "../../ui/objection";
import { toast } from "../../ui/toast";
import type { Values } from "../../ui/values";
import { type ChangeProps, onHandAt, paramsFor } from "./change";

type CountingProps = ChangeProps & { locations: Location[] };

export function Recount({ item, seen, reload, locations }: CountingProps & { seen: Item }) {
  const told = useRef<Item>();

  function close() {
    told.current = undefined;
    reload();
  }

  async function recount(values: Values, once: Once) {
    const location = values.text("location");
    const body = {
      location,
      on_hand: values.integer("on_hand"),
      expected_on_hand: onHandAt(told.current ?? seen, location),
      reason: values.optional("reason"),
    };
    try {
      await result(api.PUT("/v1/stock/{sku}", { params: paramsFor(item, once), body }));
    } catch (caught) {
      if (!isRefusal(caught, "stock_changed")) throw caught;
      told.current = caught.problem?.item; // The next try is guarded by the count that the user now learns.
      if (!told.current) throw new Objection(undefined, "This item has been deleted since you opened this page.");
      const now = onHandAt(told.current, location);
      const change = `from ${number(body.expected_on_hand)} to ${number(now)}`;
      throw new Objection(
        "on_hand",
        `The count went ${change} since you opened this page. Check yours, then save again.`,
      );
    }
    toast(body.on_hand === body.expected_on_hand ? "Count confirmed: it was right" : "Count saved");
  }

  return (
    <Action label="Recount" submit="Save count" primary onSubmit={recount} onClose={close}>
      <LevelField name="location" label="Location" item={item} locations={locations} />
      <NumberField name="on_hand" label="Units counted" hint="Count those that are held for orders too." />
      <TextField name="reason" label="Reason" placeholder="Optional" />
    </Action>
  );
}

export function Adjust({ item, reload, locations }: CountingProps) {
  async function adjust(values: Values, once: Once) {
    const body = {
      location: values.text("location"),
      delta: values.integer("delta"),
      reason: values.optional("reason"),
    };
    if (body.delta === 0) throw new Objection("delta", "A change of 0 changes nothing.");
    try {
      await result(api.POST("/v1/stock/{sku}/adjustments", { params: paramsFor(item, once), body }));
    } catch (caught) {
      if (!isRefusal(caught, "insufficient_stock")) throw caught;
      throw new Objection("delta", "That is more than is on hand there.");
    }
    toast("Count adjusted");
  }

  return (
    <Action label="Adjust" title="Adjust the count" onSubmit={adjust} onClose={reload}>
      <LevelField name="location" label="Location" item={item} locations={locations} />
      {/* A phone's keypad for numbers has no minus sign. */}
      <TextField name="delta" label="Change" hint="Such as 24 for a delivery, or -2 for breakage." />
      <TextField name="reason" label="Reason" placeholder="Optional" />
    </Action>
  );
}

export function Transfer({ item, reload, locations }: CountingProps) {
  if (locations.length < 2) return null;

  async function transfer(values: Values, once: Once) {
    const body = {
      from: values.text("from"),
      to: values.text("to"),
      quantity: values.integer("quantity"),
      reason: values.optional("reason"),
    };
    if (body.from === body.to) throw new Objection("to", "Choose another location.");
    await result(api.POST("/v1/stock/{sku}/transfers", { params: paramsFor(item, once), body }));
    toast("Units moved");
  }

  const elsewhere = locations.find(({ id }) => id !== fullest(item))?.id;
  return (
    <Action
      label="Transfer"
      title="Move units"
      blame={{ insufficient_stock: "quantity" }}
      onSubmit={transfer}
      onClose={reload}
    >
      <div class="field-row">
        <LevelField name="from" label="From" item={item} locations={locations} />
        <LevelField name="to" label="To" item={item} locations={locations} initial={elsewhere} />
      </div>
      <NumberField name="quantity" label="Units" hint="Units that are held for orders cannot move." />
      <TextField name="reason" label="Reason" placeholder="Optional" />
    </Action>
  );
}

interface LevelFieldProps {
  name: string;
  label: string;
  item: Item;
  locations: Location[];
  initial?: string;
}

/** A choice of location that shows the item's count at each. */
function LevelField({ item, locations, initial = fullest(item), ...field }: LevelFieldProps) {
  const options = locations.map(({ id }): [string, string] => [id, `${id} (${number(onHandAt(item, id))} on hand)`]);
  return <SelectField {...field} options={options} initial={initial} />;
}

const fullest = (item: Item) => item.levels.toSorted((a, b) => b.on_hand - a.on_hand)[0]?.location;
