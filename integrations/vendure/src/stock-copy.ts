import { Injectable } from "@nestjs/common";
import {
  EventBus,
  ProductVariant,
  ProductVariantEvent,
  type RequestContext,
  StockLevel,
  StockLocation,
  TransactionalConnection,
} from "@vendure/core";
import { In } from "typeorm";
import { locations, skus } from "./names";
import { type Item, Orderd } from "./orderd";
import { Outbox } from "./outbox";

/** Copies orderd's levels into Vendure's table, which the admin shows and measures a stock edit against. */
@Injectable()
export class StockCopy {
  constructor(
    private readonly connection: TransactionalConnection,
    private readonly events: EventBus,
    private readonly orderd: Orderd,
    private readonly outbox: Outbox,
  ) {}

  async refresh(ctx: RequestContext, variantIds: string[]): Promise<void> {
    // In this order, an edit that orderd has yet to get either shows as a task or fails the write's comparison.
    const levels = await this.levels(ctx).findBy({ productVariantId: In(variantIds) });
    const owed = await this.outbox.tasksOf(ctx, "stock", variantIds);
    const settled = variantIds.filter((id) => !owed.some((task) => task.subject === id && task.quantity !== 0));
    if (settled.length === 0) {
      return;
    }
    const items = await this.orderd.items(settled.map((id) => skus.of(id)));
    const places = await this.connection.getRepository(ctx, StockLocation).find();
    const flipped: string[] = [];
    for (const id of settled) {
      const item = items.get(skus.of(id));
      const own = levels.filter((level) => String(level.productVariantId) === id);
      if (item && (await this.write(ctx, id, item, own, places))) {
        flipped.push(id);
      }
    }
    await this.announce(ctx, flipped);
  }

  /** Returns whether a level ran out, or came back. */
  private async write(ctx: RequestContext, id: string, item: Item, own: StockLevel[], places: StockLocation[]) {
    let flipped = false;
    for (const place of places) {
      const theirs = item.levels.find(({ location }) => location === locations.of(place.id));
      const next = { stockOnHand: fitted(theirs?.on_hand), stockAllocated: fitted(theirs?.reserved) };
      const level = own.find(({ stockLocationId }) => stockLocationId === place.id);
      const seen = { stockOnHand: level?.stockOnHand ?? 0, stockAllocated: level?.stockAllocated ?? 0 };
      if (next.stockOnHand === seen.stockOnHand && next.stockAllocated === seen.stockAllocated) {
        continue;
      }
      if (level) {
        await this.levels(ctx).update({ id: level.id, ...seen }, next);
      } else {
        const values = { productVariantId: id, stockLocationId: place.id, ...next };
        await this.levels(ctx).createQueryBuilder().insert().values(values).orIgnore().updateEntity(false).execute();
      }
      flipped ||= hasFreeUnits(next) !== hasFreeUnits(seen);
    }
    return flipped;
  }

  /** Search indexes keep whether a variant is in stock, and look again on this event. */
  private async announce(ctx: RequestContext, ids: string[]): Promise<void> {
    if (ids.length > 0) {
      const variants = await this.connection.getRepository(ctx, ProductVariant).findBy({ id: In(ids) });
      await this.events.publish(new ProductVariantEvent(ctx, variants, "updated"));
    }
  }

  private levels(ctx: RequestContext) {
    return this.connection.getRepository(ctx, StockLevel);
  }
}

/** Vendure's columns have 32 bits, and it adds to them. */
function fitted(units = 0): number {
  return Math.min(units, 1_000_000_000);
}

function hasFreeUnits(level: Pick<StockLevel, "stockOnHand" | "stockAllocated">): boolean {
  return level.stockOnHand > level.stockAllocated;
}
