import { api, result } from "../../api/client";
import { second } from "../../format/time";
import { Page } from "../../ui/layout";
import { Loaded, Notice } from "../../ui/states";
import { useLoad } from "../../ui/useLoad";
import { ActivityChart } from "./ActivityChart";
import { Attention, LapsingOrders, PaidOrders } from "./queues";
import { Start } from "./Start";
import "./overview.css";

export function Overview() {
  const load = useLoad(readShop, [], 2 * second);
  if (load.data?.isEmpty) return <Start />;
  return (
    <Page title="Overview">
      <Loaded of={load}>
        {({ summary, webhooks }) => (
          <>
            {summary.counting && (
              <Notice>orderd is still counting the older orders, so these figures are too low.</Notice>
            )}
            <Attention summary={summary} webhooks={webhooks} />
            <ActivityChart summary={summary} />
            <div class="columns">
              <LapsingOrders orders={summary.next_to_lapse} />
              <PaidOrders orders={summary.next_to_ship} />
            </div>
          </>
        )}
      </Loaded>
    </Page>
  );
}

async function readShop(signal: AbortSignal) {
  const one = { params: { query: { limit: 1 } }, signal };
  const [summary, webhooks, stock, orders] = await Promise.all([
    result(api.GET("/v1/summary", { signal })),
    result(api.GET("/v1/webhooks", { signal })),
    result(api.GET("/v1/stock", one)),
    result(api.GET("/v1/orders", one)),
  ]);
  return { summary, webhooks: webhooks.items, isEmpty: stock.items.length === 0 && orders.items.length === 0 };
}
