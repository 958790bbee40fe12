import { api, type Once, result } from "../../api/client";
import { getItem } from "../../api/stock";
import type { Item } from "../../api/types";
import { count } from "../../format/text";
import { Action } from "../../ui/Dialog";
import { checkUnchanged } from "../../ui/edits";
import { TextField } from "../../ui/fields";
import { Objection } from "../../ui/objection";
import { toast } from "../../ui/toast";
import type { Values } from "../../ui/values";
import { type ChangeProps, paramsFor } from "../stock/change";
import { farOff } from "../stock/ItemBadges";

type Window = Pick<Item, "sale_starts_at" | "sale_ends_at">;

const isOnSale = ({ availability }: Item) => availability !== "upcoming" && availability !== "ended";

export function SaleControls(props: ChangeProps) {
  return (
    <>
      {props.item.availability !== "ended" && <Stop {...props} />}
      {isOnSale(props.item) ? <Pause {...props} /> : <Start {...props} />}
    </>
  );
}

/** Moves a sale's window, unless someone else has. `plan` gets orderd's time, since the browser's may be off. */
async function moveWindow(shown: Item, once: Once, plan: (now: Date) => Window): Promise<Item> {
  const reading = getItem(shown.sku);
  checkUnchanged(shown, await result(reading), ["sale_starts_at", "sale_ends_at"]);
  const now = new Date((await reading).response.headers.get("Date") ?? Date.now());
  return result(api.PUT("/v1/stock/{sku}", { params: paramsFor(shown, once), body: plan(now) }));
}

function Start({ item, reload }: ChangeProps) {
  const reopens = item.availability === "ended";
  async function start(_: Values, once: Once) {
    const after = await moveWindow(item, once, () => ({ sale_starts_at: "", sale_ends_at: reopens ? "" : undefined }));
    toast(isOnSale(after) ? "The sale is running" : "It is still not on sale, because one of its components is not");
  }
  return (
    <Action label="Start" title="Start the sale now?" primary onSubmit={start} onClose={reload}>
      <p>Those who wait get their units at once, in order of place. {reopens && "It then runs until you stop it."}</p>
    </Action>
  );
}

function Pause({ item, reload }: ChangeProps) {
  async function pause(values: Values, once: Once) {
    const typed = values.localTime("until");
    const until = new Date(typed || farOff);
    await moveWindow(item, once, (now) => {
      if (until <= now) throw new Objection("until", "Choose a time that is still to come.");
      if (typed && item.sale_ends_at && until >= new Date(item.sale_ends_at)) {
        throw new Objection("until", "The sale ends before that.");
      }
      return { sale_starts_at: until.toISOString() };
    });
    toast("The sale is paused");
  }
  return (
    <Action label="Pause" title="Pause the sale?" onSubmit={pause} onClose={reload}>
      <p>Nobody new gets units. Those who wait keep their places, and those who hold units can still pay.</p>
      <TextField name="until" label="Until" type="datetime-local" hint="Leave it blank to start it again yourself." />
    </Action>
  );
}

function Stop({ item, reload }: ChangeProps) {
  async function stop(_: Values, once: Once) {
    await moveWindow(item, once, (now) => ({ sale_ends_at: now.toISOString() }));
    toast("The sale has ended");
  }
  return (
    <Action label="Stop" title="End the sale?" danger onSubmit={stop} onClose={reload}>
      <p>
        All who wait lose their places for good: now that is {count(item.waiting, "unit")}. Those who hold units can
        still pay.
      </p>
    </Action>
  );
}
