import { Injectable } from "@nestjs/common";
import { ChannelService, type Order, OrderService, type RequestContext } from "@vendure/core";
import { contentsOf, unitsOf } from "./contents";
import { answer, at, type Held, isUnpaid, Orderd } from "./orderd";
import { Units } from "./units";

/** Marks a hold with the number of payments that Vendure will have once it has recorded the one that is starting. */
export function startingPayment(recorded: number): Record<string, string> {
  return { payments: String(recorded + 1) };
}

/** Whether Vendure crashed or rolled back between a charge and its record. */
export function lostPayment(held: Held | undefined, recorded: number): boolean {
  return Number(held?.metadata?.payments ?? 0) > recorded;
}

export const lostPaymentProblem =
  "A payment was started, and Vendure never recorded how it ended. Look for a charge at the provider, and refund it.";

/** Keeps a cart and its hold in step between visits to the checkout. Only the checkout takes units. */
@Injectable()
export class Carts {
  constructor(
    private readonly orderd: Orderd,
    private readonly orders: OrderService,
    private readonly channels: ChannelService,
  ) {}

  async match(ctx: RequestContext, order: Order, held: Held): Promise<void> {
    if (isUnpaid(held)) {
      await this.trim(order, held);
    } else if (order.state === "ArrangingPayment" && (held.status === "expired" || held.status === "cancelled")) {
      await this.reopen(ctx, order);
    }
  }

  async release(code: string): Promise<void> {
    const held = await this.orderd.order(code);
    if (held && isUnpaid(held)) {
      await this.orderd.release(code, held);
    }
  }

  private async trim(order: Order, held: Held): Promise<void> {
    const taken = new Units(held.lines);
    const wanted = taken.atMost(unitsOf(order));
    if (wanted.isEmpty || order.state === "Cancelled") {
      await this.orderd.release(order.code, held);
    } else if (!wanted.equals(taken)) {
      const body = { ...contentsOf(order, wanted), expected_version: held.version };
      await answer(this.orderd.api.POST("/v1/orders/{id}/amend", { params: at(held), body }));
    }
  }

  /** Vendure prices an order as it loads it, which takes the channel that it was made in. */
  private async reopen(ctx: RequestContext, order: Order): Promise<void> {
    const own = order.channels.find(({ id }) => id !== ctx.channelId);
    const channel = own && (await this.channels.getChannelFromToken(ctx, own.token));
    await this.orders.transitionToState(ctx.copy(channel), order.id, "AddingItems");
  }
}
