import { api, newResult, type Once } from "../../api/client";
import type { Order, Units } from "../../api/types";
import { count, number, sum } from "../../format/text";
import { Action } from "../../ui/Dialog";
import { useTyped } from "../../ui/Form";
import { CheckField, NumberField, TextField } from "../../ui/fields";
import { LocationField } from "../../ui/LocationField";
import { Objection } from "../../ui/objection";
import { ifReadable, type Values } from "../../ui/values";
import { Lacking } from "./Lacking";
import { type StepProps, stepOn, takeStep } from "./step";
import { leftToReturn, leftToShip } from "./unitCounts";

export function ShipAll({ order, reload }: StepProps) {
  async function ship(_: Values, once: Once) {
    await takeStep(order, "Order shipped", () => api.POST("/v1/orders/{id}/ship", stepOn(order, once, {})));
  }
  const units = sum(leftToShip(order).map(({ quantity }) => quantity));
  return (
    <Action label="Ship all" title="Ship all that is left?" primary onSubmit={ship} onClose={reload}>
      <p>This takes {count(units, "unit")} out of stock. To record tracking, ship a parcel.</p>
    </Action>
  );
}

export function ShipParcel({ order, reload }: StepProps) {
  const left = leftToShip(order);
  async function ship(values: Values, once: Once) {
    const body = {
      ref: readNewRef(values, order.shipments),
      lines: readQuantities(values, left),
      tracking: values.optional("tracking"),
      location: values.optional("location"),
    };
    await takeStep(
      order,
      "Parcel shipped",
      () => api.POST("/v1/orders/{id}/shipments", stepOn(order, once, body)),
      newResult,
    );
  }
  return (
    <Action label="Ship a parcel" submit="Ship" onSubmit={ship} onClose={reload}>
      <Quantities legend="Units in the parcel" left={left} prefilled />
      <div class="field-row">
        <TextField name="ref" label="Parcel's name" initial={unusedRef("parcel", order.shipments)} />
        <TextField name="tracking" label="Tracking" placeholder="Optional" />
      </div>
      <LocationField label="Ship from" none="Where the units are held" />
      <ParcelWarning order={order} left={left} />
    </Action>
  );
}

export function Return({ order, reload }: StepProps) {
  const left = leftToReturn(order);
  if (left.length === 0) return null;
  async function takeBack(values: Values, once: Once) {
    const body = {
      ref: readNewRef(values, order.returns),
      lines: readQuantities(values, left),
      restock: values.checked("restock"),
      location: values.optional("location"),
      reason: values.optional("reason"),
    };
    await takeStep(
      order,
      "Return recorded",
      () => api.POST("/v1/orders/{id}/returns", stepOn(order, once, body)),
      newResult,
    );
  }
  return (
    <Action label="Take a return" submit="Record return" onSubmit={takeBack} onClose={reload}>
      <Quantities legend="Units that came back" left={left} />
      <div class="field-row">
        <TextField name="ref" label="Return's name" initial={unusedRef("return", order.returns)} />
        <TextField name="reason" label="Reason" placeholder="Optional" />
      </div>
      <Restocking />
    </Action>
  );
}

function Restocking() {
  const restocks = useTyped()?.checked("restock");
  return (
    <>
      <CheckField name="restock" label="Put them back in stock" hint="Leave this off if they cannot be sold again." />
      {restocks && <LocationField label="Restock at" none="Where they shipped from" />}
    </>
  );
}

function ParcelWarning({ order, left }: { order: Order; left: Units[] }) {
  const typed = useTyped();
  const location = typed?.optional("location");
  const parcel = typed && ifReadable(() => readQuantities(typed, left));
  return location && parcel ? <Lacking order={order} parcel={parcel} location={location} /> : null;
}

function Quantities({ legend, left, prefilled }: { legend: string; left: Units[]; prefilled?: boolean }) {
  return (
    <fieldset>
      <legend>{legend}</legend>
      <div class="field-row">
        {left.map(({ sku, quantity }) => (
          <NumberField
            key={sku}
            name={`units.${sku}`}
            data-sku={sku}
            label={sku}
            hint={`of ${number(quantity)}`}
            placeholder="0"
            initial={prefilled ? quantity : ""}
          />
        ))}
      </div>
    </fieldset>
  );
}

function readQuantities(values: Values, left: Units[]): Units[] {
  const typed = left.map(({ sku }) => ({ sku, quantity: values.integer(`units.${sku}`, 0) }));
  const negative = typed.find(({ quantity }) => quantity < 0);
  if (negative) throw new Objection(`units.${negative.sku}`, "Enter 0 or more.");
  const chosen = typed.filter(({ quantity }) => quantity > 0);
  if (chosen.length === 0) throw new Objection(`units.${left[0]?.sku}`, "Enter at least one unit.");
  return chosen;
}

/** The API would take a name that is in use for a repeat of that parcel or return, and record no new one. */
function readNewRef(values: Values, earlier: { ref?: string }[]): string {
  const ref = values.text("ref");
  if (earlier.some((other) => other.ref === ref)) throw new Objection("ref", "This name is taken. Choose another.");
  return ref;
}

function unusedRef(stem: string, earlier: { ref?: string }[]): string {
  let n = earlier.length + 1;
  while (earlier.some(({ ref }) => ref === `${stem}-${n}`)) n++;
  return `${stem}-${n}`;
}
