import { SearchX } from "lucide-preact";
import { api, result } from "../../api/client";
import type { Item } from "../../api/types";
import { number } from "../../format/text";
import { second } from "../../format/time";
import { useLocations } from "../../ui/LocationField";
import { Card, Page } from "../../ui/layout";
import { itemHref, type Query, stockHref } from "../../ui/links";
import { Paged, usePages } from "../../ui/paging";
import { SearchBox } from "../../ui/SearchBox";
import { Empty } from "../../ui/states";
import { type Column, Table } from "../../ui/Table";
import { Tabs } from "../../ui/Tabs";
import { useQuery } from "../../ui/useQuery";
import { type Availability, availabilities, availableText, ItemBadges, onHandText } from "./ItemBadges";
import { NewItem } from "./NewItem";

const pageSize = 50;
const maxLevels = 3;

const name: Column<Item> = { title: "SKU", cell: (item) => <Name item={item} /> };

const columns: Column<Item>[] = [
  name,
  { title: "On hand by location", cell: (item) => item.tracked && <LevelsInBrief item={item} />, wideOnly: true },
  { title: "On hand", cell: onHandText, right: true },
  { title: "Held", cell: (item) => number(item.reserved), right: true },
  { title: "Available", cell: (item) => <strong>{availableText(item)}</strong>, right: true },
];

function columnsAt(location: string): Column<Item>[] {
  const figure = (count: "on_hand" | "reserved" | "available") => (item: Item) =>
    item.tracked ? number(item.levels.find((level) => level.location === location)?.[count] ?? 0) : "–";
  return [
    name,
    { title: "On hand there", cell: figure("on_hand"), right: true },
    { title: "Held", cell: figure("reserved"), right: true },
    { title: "Free", cell: figure("available"), right: true },
  ];
}

const tabs = Object.entries(availabilities).map(([value, { label }]): [string, string] => [value, label]);

export function StockList() {
  const [query] = useQuery();
  // A filter may have to pass over the whole catalogue.
  const refreshMs = (query.availability || query.location ? 30 : 5) * second;
  const pages = usePages((cursor, signal) => findItems(query, cursor, signal), [query], "cursor", refreshMs);
  return (
    <Page title="Stock" actions={<NewItem />}>
      <div class="toolbar">
        <SearchBox label="The start of a SKU" />
        <LocationFilter />
      </div>
      <Card>
        <Tabs label="Availability" name="availability" tabs={tabs} />
        <Paged of={pages} empty={<NoItems query={query} />}>
          {(items) => (
            <Table
              rows={items}
              rowKey={({ sku }) => sku}
              columns={query.location ? columnsAt(query.location) : columns}
            />
          )}
        </Paged>
      </Card>
    </Page>
  );
}

function findItems({ q, availability, location }: Query, cursor: string | undefined, signal: AbortSignal) {
  const filters = { prefix: q, ignore_case: true, availability: availability as Availability | undefined, location };
  return result(api.GET("/v1/stock", { params: { query: { ...filters, cursor, limit: pageSize } }, signal }));
}

function LocationFilter() {
  const [{ location = "" }, changeQuery] = useQuery();
  const locations = useLocations().data ?? [];
  if (locations.length < 2) return null;
  return (
    <select
      aria-label="Location"
      value={location}
      onChange={(event) => changeQuery({ location: event.currentTarget.value })}
    >
      <option value="">All locations</option>
      {locations.map(({ id }) => (
        <option key={id}>{id}</option>
      ))}
    </select>
  );
}

function NoItems({ query: { q, availability, location } }: { query: Query }) {
  if (availability || location) {
    return (
      <Empty icon={SearchX} title="No item passes these filters">
        <a href={stockHref({ q })}>Clear them</a>
      </Empty>
    );
  }
  if (!q) return <Empty title="No items yet">Add one, or import a file.</Empty>;
  return (
    <Empty icon={SearchX} title="No SKU begins so">
      A search matches the start of a SKU, in any case.
    </Empty>
  );
}

function Name({ item }: { item: Item }) {
  return (
    <>
      <a class="row-link" href={itemHref(item.sku)}>
        {item.sku}
      </a>{" "}
      <ItemBadges item={item} />
      {item.name && <small class="muted">{item.name}</small>}
    </>
  );
}

function LevelsInBrief({ item: { levels } }: { item: Item }) {
  const shown = levels.slice(0, maxLevels).map(({ location, on_hand }) => `${location} ${number(on_hand)}`);
  if (levels.length > maxLevels) shown.push(`${levels.length - maxLevels} more`);
  return <span class="muted">{shown.join(" · ")}</span>;
}
