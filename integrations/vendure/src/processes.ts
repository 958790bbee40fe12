import {
  type FulfillmentProcess,
  FulfillmentService,
  type FulfillmentState,
  type OrderLine,
  type OrderProcess,
  type OrderState,
  type RequestContext,
} from "@vendure/core";
import { Availability } from "./availability";
import { Checkout } from "./checkout";
import { hasLeft } from "./placed-orders";

let availability: Availability;
let checkout: Checkout;
let fulfillments: FulfillmentService;

/** Runs first, so that Vendure's own stock check does not count a cart's hold against it. */
export const nameTheCart: OrderProcess<OrderState> = {
  init(injector) {
    availability = injector.get(Availability);
  },
  onTransitionStart(_from, to, { ctx, order }) {
    if (to === "ArrangingPayment") {
      availability.setCart(ctx, order);
    }
  },
};

/** Runs last, so that nothing is held for a step that another process refuses. */
export const holdTheUnits: OrderProcess<OrderState> = {
  init(injector) {
    checkout = injector.get(Checkout);
  },
  async onTransitionStart(from, to, { ctx, order }) {
    if (to === "ArrangingPayment") {
      return checkout.enter(ctx, order);
    }
    return from === "Modifying" ? checkout.confirmEdit(ctx, order) : undefined;
  },
};

/** orderd cannot take back a parcel that has arrived, or of which a part has been returned. */
export const keepArrivedParcels: FulfillmentProcess<FulfillmentState> = {
  init(injector) {
    fulfillments = injector.get(FulfillmentService);
  },
  async onTransitionStart(_from, to, { ctx, orders }) {
    const open = to === "Cancelled" ? orders.filter(({ state }) => state !== "Cancelled") : [];
    for (const order of open) {
      if (order.state === "Delivered" || (await anyReturned(ctx, order.lines))) {
        return "These units have reached the customer. To take them back, cancel them in the order.";
      }
    }
    return undefined;
  },
};

async function anyReturned(ctx: RequestContext, lines: OrderLine[]): Promise<boolean> {
  for (const line of lines) {
    const packed = await fulfillments.getFulfillmentsLinesForOrderLine(ctx, line.id);
    const sent = packed.filter(({ fulfillment }) => hasLeft(fulfillment));
    if (sent.reduce((sum, { quantity }) => sum + quantity, 0) > line.quantity) {
      return true;
    }
  }
  return false;
}
