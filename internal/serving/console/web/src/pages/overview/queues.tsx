import { CircleCheck } from "lucide-preact";
import type { Order, Schemas } from "../../api/types";
import { count, number } from "../../format/text";
import { Figure } from "../../ui/Figure";
import { Card } from "../../ui/layout";
import { ordersHref } from "../../ui/links";
import { Empty } from "../../ui/states";
import { type Column, Table } from "../../ui/Table";
import { RelativeTime } from "../../ui/Time";
import { orderColumns } from "../orders/columns";

const unpaidHref = ordersHref({ status: "unpaid" });
const paidHref = ordersHref({ status: "paid" });

export function Attention({ summary, webhooks }: { summary: Schemas["Summary"]; webhooks: Schemas["Webhook"][] }) {
  return (
    <div class="figures">
      <Figure label="Unpaid" value={number(summary.unpaid)} note="Holding stock until they lapse" href={unpaidHref} />
      <Figure label="To ship" value={number(summary.paid)} note="Paid, and not fully shipped" href={paidHref} />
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

export function LapsingOrders({ orders }: { orders: Order[] }) {
  return (
    <Queue
      title="Next holds to lapse"
      note="Soonest first."
      orders={orders}
      href={unpaidHref}
      empty="No order is unpaid"
      time={{ title: "Lapses", of: (order) => order.expires_at }}
    />
  );
}

export function PaidOrders({ orders }: { orders: Order[] }) {
  return (
    <Queue
      title="Paid orders to ship"
      note="Oldest first."
      orders={orders}
      href={paidHref}
      empty="Nothing waits to be shipped"
      time={{ title: "Paid", of: (order) => order.paid_at }}
    />
  );
}

interface QueueProps {
  title: string;
  note: string;
  orders: Order[];
  href: string;
  empty: string;
  time: { title: string; of: (order: Order) => string | undefined };
}

function Queue({ title, note, orders, href, empty, time }: QueueProps) {
  const cell = (order: Order) => <RelativeTime at={time.of(order) ?? order.created_at} />;
  const when: Column<Order> = { title: time.title, cell, right: true };
  const { name, customer, total } = orderColumns;
  return (
    <Card title={title} note={note} actions={<a href={href}>See all</a>}>
      {orders.length > 0 ? (
        <Table rows={orders} rowKey={({ id }) => id} columns={[name, customer, total, when]} />
      ) : (
        <Empty icon={CircleCheck} title={empty} />
      )}
    </Card>
  );
}
