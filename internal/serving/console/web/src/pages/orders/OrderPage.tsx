import { useRoute } from "preact-iso/router";
import type { Order } from "../../api/types";
import { count } from "../../format/text";
import { second } from "../../format/time";
import { CopyButton } from "../../ui/CopyButton";
import { Card, Facts, Page } from "../../ui/layout";
import { orderName, ordersHref } from "../../ui/links";
import { Loaded } from "../../ui/states";
import { RelativeTime, Time } from "../../ui/Time";
import { useLoad } from "../../ui/useLoad";
import { Allocations, Lines } from "./contents";
import { EraseCustomer } from "./Erase";
import { Parcels, Returns } from "./parcels";
import { Steps } from "./Steps";
import { isUnpaid, StatusBadge } from "./status";
import { readOrder, type StepProps } from "./step";
import { Timeline } from "./Timeline";

export function OrderPage() {
  const { id = "" } = useRoute().params;
  const load = useLoad((signal) => readOrder(id, signal), [id], 3 * second);
  const { data: order, reload } = load;

  return (
    <Page
      title={order ? orderName(order.id, order.external_ref) : "Order"}
      parent={{ title: "Orders", href: ordersHref() }}
      badges={order && <StatusBadge order={order} />}
      actions={order && <Steps order={order} reload={reload} />}
    >
      <Loaded of={load}>
        {(order) => (
          <div class="with-aside">
            <div class="stack">
              <Hold order={order} />
              <Wait order={order} />
              <Lines order={order} />
              <Allocations order={order} />
              <Parcels order={order} reload={reload} />
              <Returns order={order} />
            </div>
            <div class="stack">
              <Details order={order} reload={reload} />
              <Timeline order={order} />
            </div>
          </div>
        )}
      </Loaded>
    </Page>
  );
}

function Hold({ order }: { order: Order }) {
  if (!isUnpaid(order) || !order.expires_at) return null;
  // It is not a Notice, which a screen reader would read out at each tick.
  return (
    <p class="notice warning">
      Unless it is paid, its hold lapses <RelativeTime at={order.expires_at} /> (<Time at={order.expires_at} />
      ).
    </p>
  );
}

function Wait({ order: { status, ahead, expires_at } }: { order: Order }) {
  if (status !== "waiting" || !expires_at) return null;
  const place =
    ahead === undefined
      ? "Its place is drawn when the sale starts."
      : `Ahead of it: ${ahead > 100 ? "about " : ""}${count(ahead, "order")}.`;
  return (
    <p class="notice info">
      It is in line, and holds nothing yet. {place} It gives up <RelativeTime at={expires_at} />, or when the sale ends.
    </p>
  );
}

function Details({ order, reload }: StepProps) {
  const customer = <a href={ordersHref({ q: order.customer_id, by: "customer_id" })}>{order.customer_id}</a>;
  const id = (
    <span class="copyable">
      <code>{order.id}</code>
      <CopyButton text={order.id} what="the ID" />
    </span>
  );
  return (
    <Card title="Details" actions={<EraseCustomer order={order} reload={reload} />}>
      <div class="padded">
        <Facts
          of={[
            ["Customer", customer],
            ["Reference", order.external_ref],
            ["Placed", <Time key="placed" at={order.created_at} />],
            ["Paid", order.paid_at && <Time at={order.paid_at} />],
            ["Payment", order.payment_ref],
            ["Only from", order.locations.join(", ")],
            ["ID", id],
          ]}
        />
      </div>
      {order.metadata && (
        <div class="padded divided">
          <Facts of={Object.entries(order.metadata)} />
        </div>
      )}
    </Card>
  );
}
