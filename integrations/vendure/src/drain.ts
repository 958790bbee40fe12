import { Injectable } from "@nestjs/common";
import { Logger, type RequestContext } from "@vendure/core";
import type { OrderdTask } from "./entities";
import { logContext } from "./names";
import { OrderSync } from "./order-sync";
import { messageOf, Outage, skusPerRead } from "./orderd";
import { Outbox } from "./outbox";
import { StockCopy } from "./stock-copy";
import { StockWriter } from "./stock-writer";

const ordersPerRound = 50;
const retryMs = { busy: 1000, refused: 10_000 };

/** Does the tasks that are due. An outage ends the round, and leaves them due. */
@Injectable()
export class Drain {
  constructor(
    private readonly outbox: Outbox,
    private readonly writer: StockWriter,
    private readonly copy: StockCopy,
    private readonly orders: OrderSync,
  ) {}

  /** Stock goes first, since an order may need it, and is copied back last, once the orders have moved it. */
  async round(ctx: RequestContext): Promise<void> {
    const variantIds = await this.outbox.dueSubjects(ctx, "stock", skusPerRead);
    const tasks = await this.outbox.tasksOf(ctx, "stock", variantIds);
    const sent = await this.sendStock(ctx, variantIds, tasks);
    if (!(await this.outbox.anyOfFirstSync(ctx, "stock"))) {
      for (const code of await this.outbox.dueSubjects(ctx, "orders", ordersPerRound)) {
        await this.syncOrder(ctx, code);
      }
    }
    const copies = sent.filter(({ kind }) => kind === "copy");
    if (copies.length > 0) {
      await this.copyStock(ctx, copies);
    }
  }

  private async copyStock(ctx: RequestContext, tasks: OrderdTask[]): Promise<void> {
    try {
      await this.copy.refresh(ctx, [...new Set(tasks.map(({ subject }) => subject))]);
      await this.outbox.finish(ctx, tasks);
    } catch (error) {
      await this.failed(ctx, "Copying stock", tasks, error);
    }
  }

  /** Returns the tasks that went through. After a failure each variant goes alone, so that one holds up no other. */
  private async sendStock(ctx: RequestContext, variantIds: string[], tasks: OrderdTask[]): Promise<OrderdTask[]> {
    try {
      await this.writer.send(ctx, tasks);
    } catch (error) {
      if (variantIds.length === 1 || error instanceof Outage) {
        await this.failed(ctx, `Variant ${variantIds[0]}`, tasks, error);
        return [];
      }
      const sent: OrderdTask[] = [];
      for (const id of variantIds) {
        const own = tasks.filter(({ subject }) => subject === id);
        sent.push(...(await this.sendStock(ctx, [id], own)));
      }
      return sent;
    }
    const writes = tasks.filter(({ kind }) => kind !== "copy");
    await this.outbox.finish(ctx, writes);
    return tasks;
  }

  private async syncOrder(ctx: RequestContext, code: string): Promise<void> {
    const tasks = await this.outbox.tasksOf(ctx, "orders", [code]);
    try {
      const outcome = await this.orders.run(ctx, code);
      await (outcome === "done" ? this.outbox.finish(ctx, tasks) : this.outbox.postpone(ctx, tasks, retryMs[outcome]));
    } catch (error) {
      await this.failed(ctx, `Order ${code}`, tasks, error);
    }
  }

  private async failed(ctx: RequestContext, what: string, tasks: OrderdTask[], error: unknown): Promise<void> {
    if (error instanceof Outage) {
      throw error;
    }
    Logger.error(`${what} will be tried again: ${messageOf(error)}`, logContext);
    await this.outbox.postpone(ctx, tasks, retryMs.refused);
  }
}
