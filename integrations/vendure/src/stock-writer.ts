import { Injectable } from "@nestjs/common";
import {
  GlobalSettingsService,
  type ID,
  ProductVariant,
  type RequestContext,
  StockLocation,
  TransactionalConnection,
} from "@vendure/core";
import { In } from "typeorm";
import type { OrderdTask } from "./entities";
import { locations, skus } from "./names";
import { answer, failureOf, type Item, isRefusal, Orderd, type Schemas, skusPerRead } from "./orderd";
import { chunks } from "./outbox";

type Entry = Schemas["StockEntry"];

const entriesPerBatch = 1000;
const nameBytes = 255;

/** Tells orderd of Vendure's variants, locations and stock edits. Each write is safe to repeat. */
@Injectable()
export class StockWriter {
  constructor(
    private readonly connection: TransactionalConnection,
    private readonly settings: GlobalSettingsService,
    private readonly orderd: Orderd,
  ) {}

  async send(ctx: RequestContext, all: OrderdTask[]): Promise<void> {
    const tasks = all.filter(({ kind }) => kind !== "copy");
    if (tasks.length === 0) {
      return;
    }
    await this.sendTerms(ctx, [...new Set(tasks.map(({ subject }) => subject))]);
    await this.sendBatch(tasks.filter(({ kind }) => kind === "count").map(countOf));
    for (const edit of tasks.filter(({ kind }) => kind === "adjustment")) {
      await this.adjust(edit);
    }
  }

  /** Also creates the variants that orderd lacks, with no units. */
  async sendTerms(ctx: RequestContext, variantIds: ID[]): Promise<void> {
    const firstLocation = await this.sendLocations(ctx);
    for (const terms of chunks(await this.termsOf(ctx, variantIds), skusPerRead)) {
      const items = await this.orderd.items(terms.map(({ sku }) => sku));
      await this.sendBatch(terms.map((entry) => withLevel(entry, items.get(entry.sku), firstLocation)));
    }
  }

  /** Creates the locations that orderd lacks, the oldest with the first priority, and returns the oldest. */
  private async sendLocations(ctx: RequestContext): Promise<string | undefined> {
    const ours = await this.connection.getRepository(ctx, StockLocation).find({ order: { createdAt: "ASC" } });
    const names = ours.map((location) => locations.of(location.id));
    const known = await answer(this.orderd.api.GET("/v1/locations"));
    for (const [priority, id] of names.entries()) {
      if (!known.items.some((location) => location.id === id)) {
        await answer(this.orderd.api.PUT("/v1/locations/{id}", { params: { path: { id } }, body: { priority } }));
      }
    }
    return names[0];
  }

  private async termsOf(ctx: RequestContext, ids: ID[]): Promise<Entry[]> {
    const shop = await this.settings.getSettings(ctx);
    const variants = await this.connection
      .getRepository(ctx, ProductVariant)
      .find({ where: { id: In(ids) }, relations: { translations: true }, loadEagerRelations: false });
    return variants.map((variant) => {
      const { outOfStockThreshold } = variant.useGlobalOutOfStockThreshold ? shop : variant;
      return {
        sku: skus.of(variant.id),
        name: nameOf(ctx, variant),
        tracked: variant.trackInventory === "INHERIT" ? shop.trackInventory : variant.trackInventory === "TRUE",
        backorder_limit: Math.max(0, -outOfStockThreshold),
      };
    });
  }

  /** A count that meets `stock_changed` is dropped: orderd has one already, and owns it. */
  private async sendBatch(entries: Entry[]): Promise<void> {
    for (const items of chunks(entries, entriesPerBatch)) {
      const { results } = await answer(this.orderd.api.POST("/v1/stock/batch", { body: { items } }));
      const failed = results.find(({ error }) => error && error.code !== "stock_changed");
      if (failed) {
        throw failureOf(failed.status, failed.error);
      }
    }
  }

  private async adjust(edit: OrderdTask): Promise<void> {
    const params = { path: { sku: skus.of(edit.subject) }, header: { "Idempotency-Key": edit.idempotencyKey } };
    const where = { location: locations.of(edit.locationId), reason: "edited in Vendure" };
    try {
      const body = { ...where, delta: edit.quantity };
      await answer(this.orderd.api.POST("/v1/stock/{sku}/adjustments", { params, body }));
    } catch (error) {
      if (!isRefusal(error, "insufficient_stock")) {
        throw error;
      }
      // Vendure's counts can go below 0, and orderd's cannot.
      await answer(this.orderd.api.PUT("/v1/stock/{sku}", { params, body: { ...where, on_hand: 0 } }));
    }
  }
}

/** For people who use orderd's console. It is cut to fit, between two characters. */
function nameOf(ctx: RequestContext, { sku, translations }: ProductVariant): string {
  const translation = translations.find(({ languageCode }) => languageCode === ctx.languageCode) ?? translations[0];
  const name = `${translation?.name ?? ""} (${sku})`.replace(/\p{Cc}/gu, " ").trim();
  return name.slice(0, new TextEncoder().encodeInto(name, new Uint8Array(nameBytes)).read);
}

/** A new item needs a level. */
function withLevel(terms: Entry, item: Item | undefined, location: string | undefined): Entry {
  return item ? terms : { ...terms, location, on_hand: 0, expected_on_hand: 0 };
}

function countOf(count: OrderdTask): Entry {
  return {
    sku: skus.of(count.subject),
    location: locations.of(count.locationId),
    on_hand: count.quantity,
    expected_on_hand: 0,
    idempotency_key: count.idempotencyKey,
    reason: "first sync from Vendure",
  };
}
