import { SearchX } from "lucide-preact";
import { api, result } from "../../api/client";
import type { Item } from "../../api/types";
import { number } from "../../format/text";
import { second } from "../../format/time";
import { Card, Page } from "../../ui/layout";
import { itemHref } from "../../ui/links";
import { Paged, usePages } from "../../ui/paging";
import { SearchBox } from "../../ui/SearchBox";
import { Empty } from "../../ui/states";
import { type Column, Table } from "../../ui/Table";
import { useQuery } from "../../ui/useQuery";
import { availableText, ItemBadges, onHandText } from "./ItemBadges";
import { NewItem } from "./NewItem";

const pageSize = 50;
const maxLevels = 3;

const columns: Column<Item>[] = [
  { title: "SKU", cell: (item) => <Name item={item} /> },
  { title: "On hand by location", cell: (item) => item.tracked && <LevelsInBrief item={item} />, wideOnly: true },
  { title: "On hand", cell: onHandText, right: true },
  { title: "Held", cell: (item) => number(item.reserved), right: true },
  { title: "Available", cell: (item) => <strong>{availableText(item)}</strong>, right: true },
];

export function StockList() {
  const [{ q: prefix }] = useQuery();
  const pages = usePages((cursor, signal) => findItems(prefix, cursor, signal), [prefix], "cursor", 5 * second);
  const empty = prefix ? (
    <Empty icon={SearchX} title="No SKU begins so">
      A search matches the start of a SKU, in any case.
    </Empty>
  ) : (
    <Empty title="No items yet">Add one, or import a file.</Empty>
  );

  return (
    <Page title="Stock" actions={<NewItem />}>
      <div class="toolbar">
        <SearchBox label="The start of a SKU" />
      </div>
      <Card>
        <Paged of={pages} empty={empty}>
          {(items) => <Table rows={items} rowKey={({ sku }) => sku} columns={columns} />}
        </Paged>
      </Card>
    </Page>
  );
}

function findItems(prefix: string | undefined, cursor: string | undefined, signal: AbortSignal) {
  const query = { prefix, ignore_case: true, cursor, limit: pageSize };
  return result(api.GET("/v1/stock", { params: { query }, signal }));
}

function Name({ item }: { item: Item }) {
  return (
    <>
      <a class="row-link" href={itemHref(item.sku)}>
        {item.sku}
      </a>{" "}
      <ItemBadges item={item} />
    </>
  );
}

function LevelsInBrief({ item: { levels } }: { item: Item }) {
  const shown = levels.slice(0, maxLevels).map(({ location, on_hand }) => `${location} ${number(on_hand)}`);
  if (levels.length > maxLevels) shown.push(`${levels.length - maxLevels} more`);
  return <span class="muted">{shown.join(" · ")}</span>;
}
