import { SearchX } from "lucide-preact";
import type { Order } from "../../api/types";
import { second } from "../../format/time";
import { Card, Page } from "../../ui/layout";
import { ordersHref, type Query } from "../../ui/links";
import { Paged, usePages } from "../../ui/paging";
import { SearchBox } from "../../ui/SearchBox";
import { Empty, Notice } from "../../ui/states";
import { Table } from "../../ui/Table";
import { Tabs } from "../../ui/Tabs";
import { useQuery } from "../../ui/useQuery";
import { orderColumns } from "./columns";
import { PlaceOrder } from "./PlaceOrder";
import { type Found, findOrders, meanings } from "./search";
import { orderTabs } from "./tabs";

const { name, status, customer, lines, total, placed } = orderColumns;
const columns = [{ ...name, cell: (order: Order) => <Name order={order} /> }, status, customer, lines, total, placed];

const tabs = Object.entries(orderTabs).map(([value, { label }]): [string, string] => [value, label]);

export function OrderList() {
  const [query] = useQuery();
  const refreshMs = query.q ? undefined : 5 * second; // A search takes several calls.
  const pages = usePages((cursor, signal) => findOrders(query, cursor, signal), [query], "cursor", refreshMs);
  const found: Found | undefined = pages.data;

  return (
    <Page title="Orders" actions={<PlaceOrder currency={found?.items[0]?.currency} />}>
      <div class="toolbar">
        <SearchBox label="Order ID, reference, payment, customer or SKU" />
        <DateFilter name="from" label="From" />
        <DateFilter name="to" label="To" />
      </div>
      <Card>
        <Tabs label="Status" name="status" tabs={tabs} />
        {found?.by && <MeaningTabs query={query} found={found} />}
        {found?.hides && (
          <Notice>
            The status or the dates hide orders that match.{" "}
            <a href={ordersHref({ q: query.q, by: found.by })}>Show them</a>
          </Notice>
        )}
        <Paged of={pages} empty={<NoOrders query={query} />}>
          {(orders) => <Table rows={orders} rowKey={({ id }) => id} columns={columns} />}
        </Paged>
      </Card>
    </Page>
  );
}

/** A phone has no room for the columns of the customer and the time, so there they go under the name. */
function Name({ order }: { order: Order }) {
  return (
    <>
      {name.cell(order)}
      <small class="muted narrow-only">
        {order.customer_id} · {placed.cell(order)}
      </small>
    </>
  );
}

function DateFilter({ name, label }: { name: string; label: string }) {
  const [query, changeQuery] = useQuery();
  return (
    <label>
      {label}
      <input
        type="date"
        name={name}
        class={query[name] ? undefined : "unset"}
        max="9999-12-30"
        value={query[name] ?? ""}
        onChange={(event) => changeQuery({ [name]: event.currentTarget.value }, Boolean(query[name]))}
      />
    </label>
  );
}

/** Says what the search was taken to mean, and offers the other meanings that match. */
function MeaningTabs({ query, found }: { query: Query; found: Found }) {
  if (!found.matches?.length) return null;
  return (
    <nav class="tabs" aria-label="Matched by">
      <span>Matched by</span>
      {found.matches.map((by) => (
        <a key={by} href={ordersHref({ ...query, cursor: undefined, by })} aria-current={by === found.by || undefined}>
          {meanings[by]}
        </a>
      ))}
    </nav>
  );
}

function NoOrders({ query }: { query: Query }) {
  if (Object.keys(query).length === 0) {
    return <Empty title="No orders yet">They appear here as your checkout places them.</Empty>;
  }
  return (
    <Empty icon={SearchX} title="No order matches">
      {query.q && "A search needs the whole text, in the same case, or the start of an ID. "}
      <a href={ordersHref()}>Show all orders</a>
    </Empty>
  );
}
