import { useLocation, useRoute } from "preact-iso/router";
import { type Once, result } from "../../api/client";
import { getItem, readBundles } from "../../api/stock";
import type { Item } from "../../api/types";
import { count, number } from "../../format/text";
import { second } from "../../format/time";
import { Action } from "../../ui/Dialog";
import { Figure } from "../../ui/Figure";
import { InTheWay } from "../../ui/InTheWay";
import { useLocations } from "../../ui/LocationField";
import { Page } from "../../ui/layout";
import { ordersHref, saleHref } from "../../ui/links";
import { Loaded } from "../../ui/states";
import { toast } from "../../ui/toast";
import { useLoad } from "../../ui/useLoad";
import type { Values } from "../../ui/values";
import { Parts, UsedIn } from "./bundles";
import { CountChart } from "./CountChart";
import { type ChangeProps, removeAsShown } from "./change";
import { Adjust, Recount, Transfer } from "./counting";
import { Holders } from "./Holders";
import { availableText, ItemBadges, onHandText } from "./ItemBadges";
import { Levels } from "./Levels";
import { Movements } from "./Movements";
import { Terms } from "./Terms";

const parent = { title: "Stock", href: "/console/stock" };

export function ItemPage() {
  const { sku = "" } = useRoute().params;
  const read = (signal: AbortSignal) => result(getItem(sku, signal));
  const load = useLoad(read, [sku], 2 * second);
  // A recount is guarded by the count that the user saw before walking to the shelf, so this one does not refresh.
  const opened = useLoad(read, [sku]);
  const locations = useLocations().data;
  const item = load.data;

  function reload() {
    load.reload();
    opened.reload();
  }

  const actions = item && locations && (
    <>
      <DeleteItem item={item} reload={reload} />
      <a class="button" href={saleHref(sku)}>
        Watch its sale
      </a>
      {item.tracked && (
        <>
          <Transfer item={item} reload={reload} locations={locations} />
          <Adjust item={item} reload={reload} locations={locations} />
          <Recount item={item} seen={opened.data ?? item} reload={reload} locations={locations} />
        </>
      )}
    </>
  );
  return (
    <Page title={sku} parent={parent} badges={item && <ItemBadges item={item} />} actions={actions}>
      <Loaded of={load}>
        {(item) => (
          <>
            {item.name && <p class="muted">{item.name}</p>}
            <Figures item={item} />
            <div class="with-aside">
              <div class="stack">
                <Levels item={item} reload={reload} locations={locations ?? []} />
                <Parts item={item} />
                <CountChart item={item} />
                <Movements item={item} />
              </div>
              <div class="stack">
                <Terms item={item} reload={reload} />
                <UsedIn item={item} />
                <Holders item={item} />
              </div>
            </div>
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Figures({ item }: { item: Item }) {
  return (
    <div class="figures">
      <Figure label="On hand" value={onHandText(item)} note={item.tracked ? "At all locations" : "Not counted"} />
      <Figure label="Held" value={number(item.reserved)} note="For open orders" />
      {item.backordered > 0 && (
        <Figure
          label="Backordered"
          value={number(item.backordered)}
          note="Of those, still to come in"
          href={ordersHref({ q: item.sku, by: "sku", status: "backordered" })}
        />
      )}
      <Figure
        label="Available"
        value={availableText(item)}
        note={item.backorder_limit > 0 ? "To a new order, backorders included" : "To a new order"}
        tone={item.available === 0 ? "bad" : undefined}
      />
    </div>
  );
}

function DeleteItem({ item, reload }: ChangeProps) {
  const { route } = useLocation();
  async function remove(_: Values, once: Once) {
    await removeAsShown(item, once);
    toast("Item deleted");
    route(parent.href, true);
  }
  return (
    <Action label="Delete" title={`Delete ${item.sku}?`} danger onSubmit={remove} onClose={reload}>
      <p>This removes the item, with its {count(item.on_hand, "unit")} on hand. It cannot be undone.</p>
      <InTheWay label="Still a component of" read={(signal) => readBundles(item.sku, undefined, signal)} />
    </Action>
  );
}
