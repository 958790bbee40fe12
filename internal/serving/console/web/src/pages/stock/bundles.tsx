import { readBundles, readItems } from "../../api/stock";
import type { Item } from "../../api/types";
import { number } from "../../format/text";
import { Card } from "../../ui/layout";
import { ItemLink } from "../../ui/links";
import { Paged, usePages } from "../../ui/paging";
import { Badge, Loaded } from "../../ui/states";
import { type Column, Table } from "../../ui/Table";
import { useLoad, useReloadOn } from "../../ui/useLoad";
import { unitsOf } from "../orders/unitCounts";
import { AvailabilityBadge, availableText, isUnlimited } from "./ItemBadges";

/** An item's components, and which of them limit it. */
export function Parts({ item }: { item: Item }) {
  const skus = item.components.map(({ sku }) => sku);
  const load = useLoad((signal) => readItems(skus, signal), [skus]);
  useReloadOn(item, load);
  if (skus.length === 0) return null;

  const needed = (part: Item) => unitsOf(part.sku, item.components);
  const enoughFor = (part: Item) => Math.floor(part.available / needed(part));
  const name = (part: Item) => (
    <>
      {number(needed(part))} × <ItemLink sku={part.sku} />{" "}
      <span class="badges">
        {part.tracked && enoughFor(part) <= item.available && <Badge tone="warning">Limits it</Badge>}
        {part.availability !== "available" && <AvailabilityBadge item={part} />}
      </span>
    </>
  );
  const columns: Column<Item>[] = [
    { title: "Component", cell: name },
    { title: "Available", cell: availableText, right: true },
    { title: "Enough for", cell: (part) => (isUnlimited(part) ? "Any number" : number(enoughFor(part))), right: true },
  ];
  return (
    <Card title="What one unit is made of">
      <Loaded of={load}>{(parts) => <Table rows={parts} rowKey={({ sku }) => sku} columns={columns} />}</Loaded>
    </Card>
  );
}

/** The items of which this one is a component. */
export function UsedIn({ item }: { item: Item }) {
  const pages = usePages((cursor, signal) => readBundles(item.sku, cursor, signal), [item.sku], "bundles");
  useReloadOn(item.available, pages);
  if (!pages.data?.items.length && !pages.data?.next_cursor) return null;
  const columns: Column<Item>[] = [
    { title: "Bundle", cell: ({ sku }) => <ItemLink sku={sku} /> },
    { title: "Takes", cell: ({ components }) => number(unitsOf(item.sku, components)), right: true },
    { title: "Available", cell: availableText, right: true },
  ];
  return (
    <Card title="Used in">
      <Paged of={pages} empty={null}>
        {(bundles) => <Table rows={bundles} rowKey={({ sku }) => sku} columns={columns} />}
      </Paged>
    </Card>
  );
}
