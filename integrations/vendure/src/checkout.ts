import { Injectable } from "@nestjs/common";
import { Logger, type Order, OrderService, type RequestContext } from "@vendure/core";
import { lostPayment, lostPaymentProblem, startingPayment } from "./carts";
import { ChannelLocations } from "./channel-locations";
import { contentsOf } from "./contents";
import { FirstSync } from "./first-sync";
import { logContext, skus } from "./names";
import { OrderSync } from "./order-sync";
import { answer, at, type Held, isRefusal, isUnpaid, Orderd, Outage, Refusal, type Schemas } from "./orderd";
import { StockWriter } from "./stock-writer";

const outageMessage = "We cannot confirm stock right now, so you have not been charged. Please try again in a moment.";

/**
 * Whether a provider's webhook is recording a charge that it has made already, as those of Stripe and Mollie do.
 * Refusing that would lose the only record of the money.
 */
export function isPaymentNotice(ctx: RequestContext): boolean {
  return ctx.apiType !== "shop" && !ctx.activeUserId;
}

/** The steps that wait for orderd. Each returns why it must not go ahead, or nothing. */
@Injectable()
export class Checkout {
  constructor(
    private readonly orderd: Orderd,
    private readonly orders: OrderService,
    private readonly sync: OrderSync,
    private readonly firstSync: FirstSync,
    private readonly writer: StockWriter,
    private readonly channelLocations: ChannelLocations,
  ) {}

  enter(ctx: RequestContext, order: Order): Promise<string | undefined> {
    return this.objection(ctx, order, async () => {
      await this.sync.lock(ctx, order.code);
      await this.hold(ctx, order, { paying: false });
    });
  }

  async startPayment(ctx: RequestContext, order: Order): Promise<string | undefined> {
    const { state } = await this.sync.lock(ctx, order.code);
    if (state !== order.state && !isPaymentNotice(ctx)) {
      return "This order has just changed, so this payment was not taken. Please look at it again.";
    }
    if (order.orderPlacedAt) {
      return this.confirmEdit(ctx, order);
    }
    return this.objection(ctx, order, async () => {
      const held = await this.hold(ctx, order, { paying: true });
      const body = { expected_version: held.version };
      await answer(this.orderd.api.POST("/v1/orders/{id}/start-payment", { params: at(held), body }));
    });
  }

  confirmEdit(ctx: RequestContext, order: Order): Promise<string | undefined> {
    return this.objection(ctx, order, () => this.sync.matchNow(ctx, order.code));
  }

  private async hold(ctx: RequestContext, order: Order, { paying }: { paying: boolean }): Promise<Held> {
    if (!(await this.firstSync.isDone(ctx))) {
      throw new Outage("the first sync has yet to finish: check that Vendure's worker is running");
    }
    const recorded = (await this.orders.getOrderPayments(ctx, order.id)).length;
    const before = await this.orderd.order(order.code);
    const held = await this.holdKnown(ctx, order, {
      ...contentsOf(order),
      currency: order.currencyCode,
      locations: await this.channelLocations.of(ctx, [ctx.channelId]),
      metadata: paying ? startingPayment(recorded) : undefined,
    });
    if (before && isUnpaid(before) && lostPayment(before, recorded) && !isPaymentNotice(ctx)) {
      // The new hold has replaced the only trace of that payment.
      await this.orders.addNoteToOrder(ctx, { id: order.id, note: lostPaymentProblem, isPublic: false });
      Logger.error(`Order ${order.code}: ${lostPaymentProblem}`, logContext);
    }
    return held;
  }

  /** Vendure's importer makes a variant that has no stock without any event, so orderd may first hear of it here. */
  private async holdKnown(ctx: RequestContext, order: Order, cart: Schemas["HoldRequest"]): Promise<Held> {
    try {
      return await this.orderd.hold(order.code, cart);
    } catch (error) {
      if (!isRefusal(error, "unknown_sku")) {
        throw error;
      }
      await this.writer.sendTerms(ctx, error.problem.unknown_skus?.flatMap((sku) => skus.parse(sku) ?? []) ?? []);
      return this.orderd.hold(order.code, cart);
    }
  }

  private async objection(ctx: RequestContext, order: Order, step: () => Promise<void>): Promise<string | undefined> {
    try {
      return void (await step());
    } catch (error) {
      if (!(error instanceof Refusal || error instanceof Outage)) {
        throw error;
      }
      const plain = error instanceof Refusal ? explain(error, order) : undefined;
      if (!plain) {
        Logger.error(`Order ${order.code}: ${error.message}`, logContext);
      }
      if (isPaymentNotice(ctx)) {
        return undefined;
      }
      return plain ?? (error instanceof Outage ? outageMessage : `This order cannot go ahead (${error.message})`);
    }
  }
}

/** Words the refusals that a shopper meets in the ordinary run of a sale. */
function explain({ problem }: Refusal, order: Order): string | undefined {
  const name = (sku: string) =>
    order.lines.find((line) => skus.of(line.productVariantId) === sku)?.productVariant.name ?? "an item";
  switch (problem.code) {
    case "insufficient_stock":
      return problem.shortages?.map(({ sku }) => `There is not enough of ${name(sku)} in stock.`).join(" ");
    case "limit_exceeded":
      return problem.limits?.map(({ sku }) => `That is more of ${name(sku)} than one customer may buy.`).join(" ");
    case "not_on_sale":
      return problem.skus?.map((sku) => `The sale of ${name(sku)} is not open.`).join(" ");
    default:
      return undefined;
  }
}
