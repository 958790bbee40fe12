import { Injectable } from "@nestjs/common";
import { ProductVariant, type RequestContext, TransactionalConnection } from "@vendure/core";
import { IsNull, MoreThan, Not } from "typeorm";
import { OrderdLink, theLink } from "./entities";
import { FirstSync } from "./first-sync";
import { references, skus } from "./names";
import { answer, isRefusal, Orderd, type Schemas } from "./orderd";
import { type NewTask, Outbox, task } from "./outbox";

const eventsPerRead = 1000;
const oldestBackupMs = 7 * 24 * 60 * 60 * 1000;

/** Turns orderd's events into tasks: lapses, and stock that changed by any hand. */
@Injectable()
export class Feed {
  constructor(
    private readonly connection: TransactionalConnection,
    private readonly orderd: Orderd,
    private readonly outbox: Outbox,
    private readonly firstSync: FirstSync,
  ) {}

  /** Reads one page, and returns whether another is waiting. */
  async read(ctx: RequestContext): Promise<boolean> {
    const { cursor } = await this.connection.getRepository(ctx, OrderdLink).findOneByOrFail({ id: theLink });
    try {
      const page = await this.page(cursor);
      if (page.next_cursor !== cursor) {
        await this.advance(ctx, page.next_cursor, this.tasksOf(ctx, page.items));
      }
      return page.items.length === eventsPerRead;
    } catch (error) {
      if (!isRefusal(error, "cursor_expired") && !isRefusal(error, "invalid_request")) {
        throw error;
      }
      await this.startOver(ctx);
      return false;
    }
  }

  /** Events were lost, as when orderd is restored from a backup, so anything may differ. */
  private async startOver(ctx: RequestContext): Promise<void> {
    const { next_cursor } = await this.page("latest");
    const copies = await this.outbox.forEveryVariant(ctx, "copy");
    const recent = { orderPlacedAt: Not(IsNull()), updatedAt: MoreThan(new Date(Date.now() - oldestBackupMs)) };
    await this.advance(ctx, next_cursor, [...copies, ...(await this.firstSync.forOpenOrders(ctx, recent))]);
  }

  private page(cursor: string) {
    return answer(this.orderd.api.GET("/v1/events", { params: { query: { cursor, limit: eventsPerRead } } }));
  }

  private advance(outer: RequestContext, cursor: string, tasks: NewTask[]): Promise<void> {
    return this.connection.withTransaction(outer, async (ctx) => {
      await this.outbox.add(ctx, tasks);
      await this.connection.getRepository(ctx, OrderdLink).update(theLink, { cursor });
    });
  }

  private tasksOf(ctx: RequestContext, events: Schemas["Event"][]): NewTask[] {
    const ended = events.filter(({ type }) => type === "order.expired" || type === "order.cancelled");
    const codes = new Set(ended.flatMap(({ external_ref }) => references.parse(external_ref) ?? []));
    const ids = new Set(events.flatMap(({ stock }) => stock).flatMap(({ sku }) => skus.parse(sku) ?? []));
    const variantIds = [...ids].filter((id) => this.idPattern(ctx).test(id));
    return [...[...codes].map((code) => task("order", code)), ...variantIds.map((id) => task("copy", id))];
  }

  /** Anyone can give orderd a SKU with our prefix, and the database refuses to look up an ID of the wrong form. */
  private idPattern(ctx: RequestContext): RegExp {
    const [id] = this.connection.getRepository(ctx, ProductVariant).metadata.primaryColumns;
    return id?.generationStrategy === "uuid" ? /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/ : /^[1-9]\d{0,8}$/;
  }
}
