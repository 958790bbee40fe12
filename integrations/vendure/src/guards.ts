import { Injectable, type OnApplicationBootstrap, type OnApplicationShutdown } from "@nestjs/common";
import {
  ConfigService,
  type FulfillmentHandler,
  type PaymentMethodHandler,
  StockLevel,
  StockLocationService,
  TransactionalConnection,
} from "@vendure/core";
import { MoreThan } from "typeorm";
import { Checkout } from "./checkout";
import { adjustment, Outbox } from "./outbox";

/** Wraps the three calls for which Vendure has no hook that runs early enough. */
@Injectable()
export class Guards implements OnApplicationBootstrap, OnApplicationShutdown {
  private readonly undo: (() => void)[] = [];

  constructor(
    private readonly config: ConfigService,
    private readonly connection: TransactionalConnection,
    private readonly stockLocations: StockLocationService,
    private readonly checkout: Checkout,
    private readonly outbox: Outbox,
  ) {}

  /** By now every plugin has added its handlers, whatever their order. */
  onApplicationBootstrap(): void {
    for (const handler of new Set(this.config.paymentOptions.paymentMethodHandlers)) {
      this.holdBeforeCharge(handler);
    }
    for (const handler of new Set(this.config.shippingOptions.fulfillmentHandlers)) {
      this.keepFlaggedOrders(handler);
    }
    this.followDeletedLocations();
  }

  /** Handlers outlive the application, and a test suite starts many. */
  onApplicationShutdown(): void {
    for (const undo of this.undo.splice(0)) {
      undo();
    }
  }

  /** Vendure ignores a veto that comes after the charge. */
  private holdBeforeCharge(handler: PaymentMethodHandler): void {
    const charge = handler.createPayment;
    this.replace(handler, "createPayment", async (ctx, order, amount, ...rest) => {
      const errorMessage = await this.checkout.startPayment(ctx, order);
      if (errorMessage) {
        return { method: handler.code, amount, state: "Declined", errorMessage, metadata: {} };
      }
      return charge.call(handler, ctx, order, amount, ...rest);
    });
  }

  /** A veto by a process would leave behind a fulfilment that can be neither sent nor cancelled. */
  private keepFlaggedOrders(handler: FulfillmentHandler): void {
    const create = handler.createFulfillment;
    this.replace(handler, "createFulfillment", (ctx, orders, ...rest) => {
      const problem = orders.map((order) => order.customFields.orderdProblem).find(Boolean);
      if (problem) {
        throw new Error(problem);
      }
      return create.call(handler, ctx, orders, ...rest);
    });
  }

  /** Vendure drops or moves a deleted location's units with no stock movement, and its event does not say where to. */
  private followDeletedLocations(): void {
    const remove = this.stockLocations.delete;
    this.replace(this.stockLocations, "delete", async (ctx, input) => {
      const { id: from, transferToLocationId: to } = input;
      const levels = await this.connection
        .getRepository(ctx, StockLevel)
        .findBy({ stockLocationId: from, stockOnHand: MoreThan(0) });
      const response = await remove.call(this.stockLocations, ctx, input);
      if (response.result === "DELETED") {
        const moves = levels.flatMap(({ productVariantId, stockOnHand }) => [
          adjustment(productVariantId, from, -stockOnHand),
          ...(to ? [adjustment(productVariantId, to, stockOnHand)] : []),
        ]);
        await this.outbox.add(ctx, moves);
      }
      return response;
    });
  }

  private replace<T, K extends keyof T>(owner: T, method: K, wrapper: T[K]): void {
    const original = owner[method];
    owner[method] = wrapper;
    this.undo.push(() => {
      owner[method] = original;
    });
  }
}
