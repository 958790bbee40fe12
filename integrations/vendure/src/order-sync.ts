import { Injectable } from "@nestjs/common";
import { Logger, Order, OrderService, type RequestContext, TransactionalConnection } from "@vendure/core";
import { Carts, lostPayment, lostPaymentProblem } from "./carts";
import { logContext } from "./names";
import { Orderd, Refusal } from "./orderd";
import { PlacedOrders } from "./placed-orders";

export type Outcome = "done" | "busy" | "refused";

/**
 * Brings one order into step. Whoever writes an order to orderd holds its row's lock, so the worker never takes a
 * checkout that is under way for one that was abandoned.
 */
@Injectable()
export class OrderSync {
  constructor(
    private readonly connection: TransactionalConnection,
    private readonly orders: OrderService,
    private readonly orderd: Orderd,
    private readonly carts: Carts,
    private readonly placed: PlacedOrders,
  ) {}

  /** For the worker, which does not wait for an order that is being charged. */
  run(outer: RequestContext, code: string): Promise<Outcome> {
    return this.connection.withTransaction(outer, async (ctx) => {
      if (await this.locking(ctx, code).setOnLocked("skip_locked").getOne()) {
        return this.matchOrFlag(ctx, await this.load(ctx, code));
      }
      if (await this.rows(ctx).existsBy({ code })) {
        return "busy";
      }
      await this.carts.release(code);
      return "done";
    });
  }

  /** Locks an order until the transaction ends, and returns its row as it then stands. */
  lock(ctx: RequestContext, code: string): Promise<Order> {
    return this.locking(ctx, code).getOneOrFail();
  }

  /** For a step that must not go ahead unless orderd has all the units of a placed order. */
  async matchNow(ctx: RequestContext, code: string): Promise<void> {
    await this.lock(ctx, code);
    await this.placed.match(ctx, await this.load(ctx, code), await this.orderd.order(code));
  }

  private async matchOrFlag(ctx: RequestContext, order: Order): Promise<Outcome> {
    const held = await this.orderd.order(order.code);
    if (!order.orderPlacedAt) {
      if (held) {
        await this.carts.match(ctx, order, held);
      }
      const lapsed = held?.status === "expired" && order.state !== "Cancelled";
      await this.flag(ctx, order, lapsed && lostPayment(held, order.payments.length) ? lostPaymentProblem : null);
      return "done";
    }
    try {
      await this.placed.match(ctx, order, held);
    } catch (error) {
      if (!(error instanceof Refusal)) {
        throw error;
      }
      await this.flag(ctx, order, problemOf(error));
      return "refused";
    }
    await this.flag(ctx, order, null);
    return "done";
  }

  private async flag(ctx: RequestContext, order: Order, problem: string | null): Promise<void> {
    if (problem === order.customFields.orderdProblem) {
      return;
    }
    await this.rows(ctx).update(order.id, { customFields: { orderdProblem: problem } });
    if (problem) {
      await this.orders.addNoteToOrder(ctx, { id: order.id, note: problem, isPublic: false });
      Logger.error(`Order ${order.code}: ${problem}`, logContext);
    }
  }

  private load(ctx: RequestContext, code: string): Promise<Order> {
    return this.rows(ctx).findOneOrFail({
      where: { code },
      relations: { lines: true, payments: true, channels: true, fulfillments: { lines: true } },
      relationLoadStrategy: "query",
    });
  }

  private locking(ctx: RequestContext, code: string) {
    return this.rows(ctx).createQueryBuilder("order").where({ code }).setLock("pessimistic_write");
  }

  private rows(ctx: RequestContext) {
    return this.connection.getRepository(ctx, Order);
  }
}

function problemOf({ problem }: Refusal): string {
  if (problem.code === "insufficient_stock") {
    const short = problem.shortages?.map(({ sku }) => sku).join(", ");
    return `This order was paid for, but its units of ${short} have gone. Restock them, or cancel and refund it.`;
  }
  return `orderd refuses this order as it stands (${problem.code}): ${problem.detail}`;
}
