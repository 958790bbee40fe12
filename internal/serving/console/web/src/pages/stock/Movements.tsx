import { api, result } from "../../api/client";
import type { Item, Movement } from "../../api/types";
import { number, signed } from "../../format/text";
import { eventTitle } from "../../ui/events";
import { Card } from "../../ui/layout";
import { OrderLink } from "../../ui/links";
import { Paged, usePages } from "../../ui/paging";
import { Empty } from "../../ui/states";
import { type Column, Table } from "../../ui/Table";
import { Time } from "../../ui/Time";
import { useReloadOn } from "../../ui/useLoad";

const pageSize = 15;

export function Movements({ item }: { item: Item }) {
  const { sku } = item;
  const pages = usePages(
    (cursor, signal) => {
      const params = { path: { sku }, query: { cursor, limit: pageSize } };
      return result(api.GET("/v1/stock/{sku}/movements", { params, signal }));
    },
    [sku],
  );
  useReloadOn(item, pages);

  const columns: Column<Movement>[] = [
    { title: "When", cell: ({ at }) => <Time at={at} />, wideOnly: true },
    { title: "What", cell: (movement) => <Cause movement={movement} /> },
    { title: "Change", cell: (movement) => <Change movement={movement} sku={sku} />, right: true },
    { title: "On hand", cell: ({ on_hand }) => number(on_hand), right: true },
  ];
  return (
    <Card title="Movements" note="Each change of its count, newest first.">
      <Paged of={pages} empty={<Empty title="No movements are on record" />}>
        {(movements) => <Table rows={movements} rowKey={({ id }) => id} columns={columns} />}
      </Paged>
    </Card>
  );
}

function Cause({ movement: { type, at, order_id, external_ref, reason, actor } }: { movement: Movement }) {
  const details = [reason, actor && `by ${actor.name || actor.id}`].filter(Boolean).join(" · ");
  return (
    <>
      {type === "stock.set" ? "Counted" : eventTitle(type)}{" "}
      {order_id && <OrderLink id={order_id} reference={external_ref} />} <span class="muted">{details}</span>
      <div class="muted narrow-only">
        <Time at={at} />
      </div>
    </>
  );
}

function Change({ movement, sku }: { movement: Movement; sku: string }) {
  const deltas = movement.stock.filter((delta) => delta.sku === sku && delta.on_hand_delta !== 0);
  return (
    <>
      {deltas.map(({ location, on_hand_delta }) => (
        <div key={location}>
          <span class="muted wrapping">{location}</span>{" "}
          <strong class={on_hand_delta > 0 ? "toned good" : ""}>{signed(on_hand_delta)}</strong>
        </div>
      ))}
    </>
  );
}
