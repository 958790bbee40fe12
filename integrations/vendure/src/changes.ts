import { Injectable, type OnModuleInit } from "@nestjs/common";
import {
  EventBus,
  FulfillmentStateTransitionEvent,
  GlobalSettingsEvent,
  HistoryEntryEvent,
  Logger,
  LoginEvent,
  Order,
  OrderEvent,
  OrderLineEvent,
  OrderService,
  OrderStateTransitionEvent,
  ProductVariantEvent,
  type RequestContext,
  type StockMovement,
  StockMovementEvent,
  TransactionalConnection,
  type Type,
  type VendureEvent,
} from "@vendure/core";
import { In } from "typeorm";
import { Carts } from "./carts";
import { EarlierUnits } from "./earlier-units";
import { logContext } from "./names";
import { messageOf } from "./orderd";
import { adjustment, type NewTask, Outbox, task } from "./outbox";

/** Turns Vendure's changes into tasks. Its handlers are of the blocking kind, which share the change's transaction. */
@Injectable()
export class Changes implements OnModuleInit {
  constructor(
    private readonly connection: TransactionalConnection,
    private readonly events: EventBus,
    private readonly orders: OrderService,
    private readonly carts: Carts,
    private readonly earlier: EarlierUnits,
    private readonly outbox: Outbox,
  ) {}

  onModuleInit(): void {
    this.on(StockMovementEvent, ({ stockMovements }) => stockMovements.flatMap(tasksOfMovement));
    this.on(ProductVariantEvent, ({ entity }) => entity.map(({ id }) => task("terms", id)));
    this.on(GlobalSettingsEvent, ({ ctx }) => this.outbox.forEveryVariant(ctx, "terms"));
    this.on(OrderEvent, ({ type, entity }) => (type === "created" ? [] : [task("order", entity.code)]));
    this.on(OrderStateTransitionEvent, ({ fromState, order }) =>
      fromState === "Created" ? [] : [task("order", order.code)],
    );
    this.on(OrderLineEvent, ({ type, order }) => (type === "created" ? [] : [task("order", order.code)]));
    this.on(HistoryEntryEvent, (event) => this.unitsCancelled(event));
    this.on(FulfillmentStateTransitionEvent, (event) => this.parcelMoved(event));
    this.on(LoginEvent, (event) => this.signedIn(event));
  }

  private on<E extends VendureEvent & { ctx: RequestContext }>(
    event: Type<E>,
    tasksOf: (event: E) => NewTask[] | Promise<NewTask[]>,
  ): void {
    const handler = async (happened: E) => this.outbox.add(happened.ctx, await tasksOf(happened));
    this.events.registerBlockingEventHandler({ id: "orderd", event, handler });
  }

  /** Only this entry says how many units were cancelled: a line's event has its old quantity in 3.7, its new in 3.8. */
  private unitsCancelled({ ctx, entity }: HistoryEntryEvent): Promise<NewTask[]> {
    return this.earlier.linesCancelled(ctx, entity.type === "ORDER_CANCELLATION" ? entity.data.lines : []);
  }

  private async parcelMoved({ ctx, toState, fulfillment }: FulfillmentStateTransitionEvent): Promise<NewTask[]> {
    const lines = { id: In(fulfillment.lines.map(({ orderLineId }) => orderLineId)) };
    const orders = await this.connection.getRepository(ctx, Order).findBy({ lines });
    const back = toState === "Cancelled" ? await this.earlier.parcelCancelled(ctx, fulfillment) : [];
    return [...back, ...orders.map(({ code }) => task("order", code))];
  }

  /** Vendure leaves a guest's cart behind once it has a customer, and its hold would lock them out of their units. */
  private async signedIn({ ctx, user }: LoginEvent): Promise<NewTask[]> {
    const id = ctx.session?.activeOrderId;
    const before = id && (await this.connection.getRepository(ctx, Order).findOneBy({ id, active: true }));
    if (before && !ctx.activeUserId && before.id !== (await this.orders.getActiveOrderForUser(ctx, user.id))?.id) {
      await this.carts
        .release(before.code)
        .catch((error) => Logger.warn(`Order ${before.code} is left to lapse: ${messageOf(error)}`, logContext));
    }
    return [];
  }
}

/** Only an adjustment is news to orderd. The others are Vendure's own books of an order, which orderd's replace. */
function tasksOfMovement({ type, productVariant, stockLocation, quantity }: StockMovement): NewTask[] {
  const copy = task("copy", productVariant.id);
  return type === "ADJUSTMENT" ? [adjustment(productVariant.id, stockLocation.id, quantity), copy] : [copy];
}
