import { Injectable } from "@nestjs/common";
import { type Fulfillment, Order, type RequestContext, StockLevel, TransactionalConnection } from "@vendure/core";
import { type FindOptionsWhere, In, IsNull, Not } from "typeorm";
import { OrderdLink, theLink } from "./entities";
import { type NewTask, Outbox, task } from "./outbox";

/** Hands an existing shop's counts and open orders to orderd, once. */
@Injectable()
export class FirstSync {
  private since = new Date(0);
  private done = false;

  constructor(
    private readonly connection: TransactionalConnection,
    private readonly outbox: Outbox,
  ) {}

  /** Runs before the process serves anything, so that every later change is a difference from these counts. */
  async begin(outer: RequestContext): Promise<void> {
    await this.connection.withTransaction(outer, async (ctx) => {
      const links = this.connection.getRepository(ctx, OrderdLink);
      // Of processes that start together, the others wait here for the first.
      await links.createQueryBuilder().insert().values({ id: theLink }).orIgnore().updateEntity(false).execute();
      const link = await links.findOneOrFail({ where: { id: theLink }, lock: { mode: "pessimistic_write" } });
      this.since = link.since;
      if (!link.begun) {
        await this.outbox.add(ctx, await this.tasks(ctx));
        await links.update(theLink, { begun: true });
      }
    });
  }

  /** Until then, orderd may offer units that belong to an earlier order. */
  async isDone(ctx: RequestContext): Promise<boolean> {
    this.done ||= !(await this.outbox.anyOfFirstSync(ctx));
    return this.done;
  }

  /** The units of such a fulfilment were gone before orderd got the count. */
  predates(fulfillment: Fulfillment): boolean {
    return fulfillment.createdAt < this.since;
  }

  /** Returns a task for each order that may hold units, and each that the conditions add, oldest first. */
  async forOpenOrders(ctx: RequestContext, ...others: FindOptionsWhere<Order>[]): Promise<NewTask[]> {
    const orders = await this.connection.getRepository(ctx, Order).find({
      select: { id: true, code: true, createdAt: true },
      where: [
        { state: "ArrangingPayment" },
        { orderPlacedAt: Not(IsNull()), state: Not(In(["Shipped", "Delivered", "Cancelled"])) },
        { state: "Shipped", fulfillments: { state: "Cancelled" } },
        ...others,
      ],
      order: { createdAt: "ASC" },
      loadEagerRelations: false,
    });
    return orders.map((order) => task("order", order.code));
  }

  private async tasks(ctx: RequestContext): Promise<NewTask[]> {
    const levels = await this.connection
      .getRepository(ctx, StockLevel)
      .find({ where: { stockOnHand: Not(0) }, order: { productVariantId: "ASC" } });
    const counts = levels.map((level) => ({
      ...task("count", level.productVariantId),
      locationId: String(level.stockLocationId),
      quantity: Math.max(0, level.stockOnHand),
    }));
    const all = [...counts, ...(await this.outbox.forEveryVariant(ctx, "terms")), ...(await this.forOpenOrders(ctx))];
    return all.map((fields) => ({ ...fields, firstSync: true }));
  }
}
