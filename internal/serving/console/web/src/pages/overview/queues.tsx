import { CircleCheck } from "lucide-preact";
import { api, result } from "../../api/client";
import type { Order, Page, Schemas } from "../../api/types";
import { count, number } from "../../format/text";
import { Figure } from "../../ui/Figure";
import { Card } from "../../ui/layout";
import { ordersHref } from "../../ui/links";
import { Empty } from "../../ui/states";
import { type Column, Table } from "../../ui/Table";
import { RelativeTime } from "../../ui/Time";
import { orderColumns } from "../orders/columns";
import { lapsingDeadline, lapsingMinutes } from "../orders/status";

/** Counting stops here, so that the cost does not grow with the shop. */
const maxCounted = 100;
const maxShown = 6;

const lapsingHref = ordersHref({ status: "lapsing" });
const paidHref = ordersHref({ status: "paid" });

/** What waits for someone. */
export interface Queues {
  lapsing: Page<Order>;
  paid: Page<Order>;
  webhooks: Schemas["Webhook"][];
}

export async function readQueues(signal: AbortSignal): Promise<Queues> {
  const list = (filter: { status?: "paid"; expires_before?: string }) =>
    result(api.GET("/v1/orders", { params: { query: { ...filter, limit: maxCounted } }, signal }));
  const [lapsing, paid, webhooks] = await Promise.all([
    list({ expires_before: lapsingDeadline() }),
    list({ status: "paid" }),
    result(api.GET("/v1/webhooks", { signal })),
  ]);
  return { lapsing, paid, webhooks: webhooks.items };
}

/** "12", or "100+" if the list goes on. */
const size = (page: Page<Order>) => number(page.items.length) + (page.next_cursor ? "+" : "");

export function Attention({ queues: { lapsing, paid, webhooks } }: { queues: Queues }) {
  return (
    <div class="figures">
      <Figure
        label="About to lapse"
        value={size(lapsing)}
        note={`Unpaid, with under ${lapsingMinutes} minutes left`}
        href={lapsingHref}
      />
      <Figure label="To ship" value={size(paid)} note="Paid, and not fully shipped" href={paidHref} />
      <FailingWebhooks webhooks={webhooks} />
    </div>
  );
}

function FailingWebhooks({ webhooks }: { webhooks: Schemas["Webhook"][] }) {
  const failing = webhooks.filter(({ status }) => status === "failing").length;
  const stopped = webhooks.filter(({ disabled, disabled_reason }) => disabled && disabled_reason !== "request").length;
  const all = webhooks.length === 0 ? "None is set up" : `Of ${count(webhooks.length, "webhook")}`;
  return (
    <Figure
      label="Failing webhooks"
      value={number(failing + stopped)}
      note={stopped > 0 ? `${all}; orderd has stopped ${stopped}` : all}
      tone={failing + stopped > 0 ? "bad" : undefined}
      href="/console/webhooks"
    />
  );
}

export function LapsingOrders({ page }: { page: Page<Order> }) {
  return (
    <Queue
      title="Holds about to lapse"
      page={page}
      href={lapsingHref}
      empty="No hold is about to lapse"
      first="Soonest"
      time={{ title: "Lapses", of: (order) => order.expires_at }}
    />
  );
}

export function PaidOrders({ page }: { page: Page<Order> }) {
  return (
    <Queue
      title="Paid orders to ship"
      page={page}
      href={paidHref}
      empty="Nothing waits to be shipped"
      first="Longest waiting"
      time={{ title: "Paid", of: (order) => order.paid_at }}
    />
  );
}

interface QueueProps {
  title: string;
  page: Page<Order>;
  href: string;
  empty: string;
  /** In words, which orders have the earliest time. */
  first: string;
  time: { title: string; of: (order: Order) => string | undefined };
}

function Queue({ title, page, href, empty, first, time }: QueueProps) {
  const timeOf = (order: Order) => time.of(order) ?? order.created_at;
  const orders = page.items.toSorted((a, b) => Date.parse(timeOf(a)) - Date.parse(timeOf(b)));
  const when: Column<Order> = { title: time.title, cell: (order) => <RelativeTime at={timeOf(order)} />, right: true };
  const note = page.next_cursor ? `${first} first, of the newest ${number(orders.length)} only.` : `${first} first.`;
  const { name, customer, total } = orderColumns;

  return (
    <Card title={title} note={note} actions={<a href={href}>See all</a>}>
      {orders.length > 0 || page.next_cursor ? (
        <Table rows={orders.slice(0, maxShown)} rowKey={({ id }) => id} columns={[name, customer, total, when]} />
      ) : (
        <Empty icon={CircleCheck} title={empty} />
      )}
    </Card>
  );
}
