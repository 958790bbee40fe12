import {
  type AvailableStock,
  type ID,
  type Injector,
  type LocationWithQuantity,
  MultiChannelStockLocationStrategy,
  Order,
  type OrderLine,
  type RequestContext,
  type StockLevel,
  type StockLocation,
} from "@vendure/core";
import { Availability } from "./availability";
import { isPaymentNotice } from "./checkout";
import { locations, skus } from "./names";

/** Answers Vendure's questions about stock from orderd, and from Vendure's copy while orderd is down. */
export class OrderdStockStrategy extends MultiChannelStockLocationStrategy {
  private availability!: Availability;

  override async init(injector: Injector): Promise<void> {
    await super.init(injector);
    this.availability = injector.get(Availability);
  }

  override async getAvailableStock(ctx: RequestContext, variantId: ID, copy: StockLevel[]): Promise<AvailableStock> {
    const stock = await this.availability.of(ctx, variantId);
    if (this.availability.hasCart(ctx) && (!stock || isPaymentNotice(ctx))) {
      // The hold that comes next decides. The copy would count a cart's own units against it, and a cart that has
      // been paid for must not be turned away.
      return { stockOnHand: Number.MAX_SAFE_INTEGER, stockAllocated: 0 };
    }
    if (!stock || stock.item?.tracked === false) {
      return super.getAvailableStock(ctx, variantId, copy);
    }
    // Vendure adds the units that may be backordered by itself, and orderd has counted them already.
    const free = stock.available - (stock.item?.backorder_limit ?? 0);
    return { stockOnHand: stock.onHand, stockAllocated: stock.onHand - free };
  }

  /** Records where orderd holds a line, so that the merchant sees where to pack it. */
  override async forAllocation(ctx: RequestContext, places: StockLocation[], line: OrderLine, quantity: number) {
    const order = await this.connection.getRepository(ctx, Order).findOneBy({ lines: { id: line.id } });
    const held = order ? await this.availability.heldBy(order.code) : undefined;
    const found: LocationWithQuantity[] = [];
    let left = quantity;
    for (const allocation of held?.allocations ?? []) {
      const location = places.find(({ id }) => locations.of(id) === allocation.location);
      if (location && left > 0 && allocation.sku === skus.of(line.productVariantId)) {
        found.push({ location, quantity: Math.min(left, allocation.quantity) });
        left -= allocation.quantity;
      }
    }
    return left > 0 ? super.forAllocation(ctx, places, line, quantity) : found;
  }
}
