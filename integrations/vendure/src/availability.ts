import { Injectable } from "@nestjs/common";
import {
  type ID,
  Order,
  type RequestContext,
  RequestContextCacheService,
  TransactionalConnection,
} from "@vendure/core";
import DataLoader from "dataloader";
import { ChannelLocations } from "./channel-locations";
import { FirstSync } from "./first-sync";
import { skus } from "./names";
import { answer, type Held, type Item, isUnpaid, Orderd, Outage, skusPerRead } from "./orderd";

const cartKey = "orderd.cart";

export interface Stock {
  /** Missing if orderd does not know the variant. */
  item?: Item;
  onHand: number;
  /** What this request's cart may have, the units that it holds included. */
  available: number;
  word: Item["availability"];
}

/** Reads stock from orderd, once for all the variants that a request shows together. */
@Injectable()
export class Availability {
  private state: "up" | "down" | "probing" = "up";

  constructor(
    private readonly connection: TransactionalConnection,
    private readonly cache: RequestContextCacheService,
    private readonly orderd: Orderd,
    private readonly firstSync: FirstSync,
    private readonly channelLocations: ChannelLocations,
  ) {}

  /** Returns nothing while orderd cannot say. */
  of(ctx: RequestContext, variantId: ID): Promise<Stock | undefined> {
    const batch = async (names: readonly string[]) =>
      (await this.unlessDown(() => this.read(ctx, [...names]))) ?? names.map(() => undefined);
    const create = () => new DataLoader(batch, { cache: false, maxBatchSize: skusPerRead });
    return this.cache.get(ctx, "orderd.stock", create).load(skus.of(variantId));
  }

  /** Returns nothing if the order holds nothing, or while orderd cannot say. */
  heldBy(code: string): Promise<Held | undefined> {
    return this.unlessDown(() => this.orderd.order(code));
  }

  /** Names the cart that a request is about, which otherwise is its session's. */
  setCart(ctx: RequestContext, order: Order): void {
    this.cache.set(ctx, cartKey, order);
  }

  hasCart(ctx: RequestContext): boolean {
    return this.cache.get(ctx, cartKey) !== undefined;
  }

  private async read(ctx: RequestContext, names: string[]): Promise<Stock[] | undefined> {
    if (!(await this.firstSync.isDone(ctx))) {
      return undefined;
    }
    const only = await this.channelLocations.of(ctx, [ctx.channelId]);
    const cart = await this.cartOf(ctx);
    const [items, held] = await Promise.all([
      this.orderd.items([...new Set(names)]),
      cart ? this.orderd.order(cart.code) : undefined,
    ]);
    const own = held && isUnpaid(held) ? held.lines : [];
    return names.map((name) => {
      const stock = stockOf(items.get(name), only);
      const ownUnits = own.find(({ sku }) => sku === name)?.quantity ?? 0;
      return { ...stock, available: stock.available + ownUnits };
    });
  }

  private async cartOf(ctx: RequestContext): Promise<Order | null> {
    const named = this.cache.get<Order>(ctx, cartKey);
    const id = ctx.session?.activeOrderId;
    if (named || !id) {
      return named ?? null;
    }
    return this.connection.getRepository(ctx, Order).findOne({ select: { id: true, code: true }, where: { id } });
  }

  /** Once orderd has failed a page, no page waits for it until a probe has had an answer. */
  private async unlessDown<T>(read: () => Promise<T>): Promise<T | undefined> {
    if (this.state !== "up") {
      void this.probe();
      return undefined;
    }
    try {
      return await read();
    } catch (error) {
      if (!(error instanceof Outage)) {
        throw error;
      }
      this.state = "down";
      return undefined;
    }
  }

  private async probe(): Promise<void> {
    if (this.state === "down") {
      this.state = "probing";
      this.state = await answer(this.orderd.api.GET("/v1/time")).then(
        () => "up" as const,
        () => "down" as const,
      );
    }
  }
}

function stockOf(item: Item | undefined, only: string[] | undefined): Stock {
  if (!item) {
    return { onHand: 0, available: 0, word: "sold_out" };
  }
  const stock = { item, onHand: item.on_hand, available: item.available, word: item.availability };
  const narrowed = only && item.tracked ? atLocations(stock, item, only) : stock;
  // orderd counts units whatever the sale window.
  return item.availability === "upcoming" || item.availability === "ended"
    ? { ...narrowed, available: 0, word: item.availability }
    : narrowed;
}

function atLocations(everywhere: Stock, item: Item, only: string[]): Stock {
  const levels = item.levels.filter(({ location }) => only.includes(location));
  const free = levels.reduce((sum, level) => sum + level.available, 0);
  const onlyElsewhere = free === 0 && item.available > 0;
  return {
    item,
    onHand: levels.reduce((sum, level) => sum + level.on_hand, 0),
    available: Math.min(free, item.available),
    word: onlyElsewhere ? "sold_out" : everywhere.word,
  };
}
