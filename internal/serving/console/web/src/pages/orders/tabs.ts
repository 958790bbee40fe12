import type { paths } from "../../api/schema";
import type { Order } from "../../api/types";
import { capitalized } from "../../format/text";
import { minute } from "../../format/time";
import { statuses } from "./status";
import { backorderedUnits } from "./unitCounts";

export type Filters = NonNullable<paths["/v1/orders"]["get"]["parameters"]["query"]>;

interface Tab {
  label: string;
  filters: () => Filters;
  /** What the API has no filter for. */
  keeps?: (order: Order) => boolean;
}

const ofStatuses = statuses.map((status) => [status, { label: capitalized(status), filters: () => ({ status }) }]);

/** The tabs of the list of orders, by the URL's `status`. */
export const orderTabs: Record<string, Tab> = {
  ...Object.fromEntries(ofStatuses),
  unpaid: { label: "Unpaid", filters: () => ({ expires_before: "9999-01-01T00:00:00Z" }) },
  lapsing: {
    label: "About to lapse",
    filters: () => ({ expires_before: new Date(Date.now() + 5 * minute).toISOString() }),
  },
  backordered: { label: "Backordered", filters: () => ({ backordered: true, order: "oldest" }) },
  // Backorders that have been filled come first, because they are the oldest.
  ready: {
    label: "Ready to ship",
    filters: () => ({ status: "paid", order: "oldest" }),
    keeps: (order) => backorderedUnits(order) === 0,
  },
};
