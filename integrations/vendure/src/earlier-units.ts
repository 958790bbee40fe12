import { Injectable } from "@nestjs/common";
import {
  type Fulfillment,
  FulfillmentService,
  type ID,
  OrderLine,
  type RequestContext,
  Sale,
  StockLocationService,
  TransactionalConnection,
} from "@vendure/core";
import { FirstSync } from "./first-sync";
import { adjustment, type NewTask } from "./outbox";
import { hasLeft } from "./placed-orders";

/** Restocks units that left before the first sync. orderd has no shipment of them to void or to return. */
@Injectable()
export class EarlierUnits {
  constructor(
    private readonly connection: TransactionalConnection,
    private readonly fulfillments: FulfillmentService,
    private readonly stockLocations: StockLocationService,
    private readonly firstSync: FirstSync,
  ) {}

  /** Units that have not left are cancelled first. */
  async linesCancelled(ctx: RequestContext, cancelled: { orderLineId: ID; quantity: number }[]): Promise<NewTask[]> {
    const tasks: NewTask[] = [];
    for (const { orderLineId, quantity } of cancelled) {
      const out = await this.unitsOut(ctx, orderLineId);
      const line = await this.connection.getEntityOrThrow(ctx, OrderLine, orderLineId);
      tasks.push(...(await this.restock(ctx, line, Math.min(quantity, out - line.quantity))));
    }
    return tasks;
  }

  async parcelCancelled(ctx: RequestContext, parcel: Fulfillment): Promise<NewTask[]> {
    const tasks: NewTask[] = [];
    for (const { orderLineId, quantity } of this.firstSync.predates(parcel) ? parcel.lines : []) {
      const out = await this.unitsOut(ctx, orderLineId);
      const line = await this.connection.getEntityOrThrow(ctx, OrderLine, orderLineId);
      tasks.push(...(await this.restock(ctx, line, Math.min(quantity, line.quantity - out))));
    }
    return tasks;
  }

  private async unitsOut(ctx: RequestContext, lineId: ID): Promise<number> {
    const packed = await this.fulfillments.getFulfillmentsLinesForOrderLine(ctx, lineId);
    return packed
      .filter(({ fulfillment }) => hasLeft(fulfillment) && this.firstSync.predates(fulfillment))
      .reduce((sum, { quantity }) => sum + quantity, 0);
  }

  private async restock(ctx: RequestContext, line: OrderLine, quantity: number): Promise<NewTask[]> {
    if (quantity <= 0) {
      return [];
    }
    const sale = await this.connection.getRepository(ctx, Sale).findOneBy({ orderLine: { id: line.id } });
    const locationId = sale?.stockLocationId ?? (await this.stockLocations.defaultStockLocation(ctx)).id;
    return [adjustment(line.productVariantId, locationId, quantity)];
  }
}
