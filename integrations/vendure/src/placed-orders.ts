import { Injectable } from "@nestjs/common";
import type { Fulfillment, Order, RequestContext } from "@vendure/core";
import { ChannelLocations } from "./channel-locations";
import { contentsOf, unitsOf } from "./contents";
import { FirstSync } from "./first-sync";
import { parcels, payments, skus } from "./names";
import { answer, at, type Held, Orderd } from "./orderd";
import { Units } from "./units";

/** Keeps a tracking code of any script within orderd's 1 KiB. */
const trackingLength = 255;

export function hasLeft(fulfillment: Fulfillment): boolean {
  return fulfillment.state !== "Created" && fulfillment.state !== "Cancelled";
}

/**
 * Makes orderd's order match one that Vendure has placed. It compares the two as they now stand and replays no
 * history, so it can stop at any step and run again.
 */
@Injectable()
export class PlacedOrders {
  constructor(
    private readonly orderd: Orderd,
    private readonly firstSync: FirstSync,
    private readonly channelLocations: ChannelLocations,
  ) {}

  async match(ctx: RequestContext, order: Order, found: Held | undefined): Promise<void> {
    const left = order.fulfillments.filter(hasLeft);
    const earlier = left.filter((parcel) => this.firstSync.predates(parcel));
    const sent = left.filter((parcel) => !earlier.includes(parcel));
    const kept = order.state === "Cancelled" ? new Units([]) : unitsOf(order).minus(unitsIn(order, earlier));

    let held = found && (await this.voidParcels(order, found, sent));
    // orderd's lines include the units that have come back, and Vendure's do not.
    const wanted = kept.plus(returnedOf(held)).atLeast(unitsIn(order, sent)).atLeast(shippedOf(held));
    if (wanted.isEmpty) {
      return this.cancel(held);
    }
    held = await this.pay(ctx, order, held, wanted);
    held = await this.amend(order, held, wanted);
    held = await this.ship(order, held, sent);
    held = await this.takeBack(held, shippedOf(held).minus(returnedOf(held)).minus(kept));
    if (order.state === "Delivered" && held.status === "shipped") {
      await answer(this.orderd.api.POST("/v1/orders/{id}/complete", { params: at(held), body: {} }));
    }
  }

  private async voidParcels(order: Order, found: Held, sent: Fulfillment[]): Promise<Held> {
    if (order.state === "Cancelled" && (found.returns.length > 0 || found.status === "completed")) {
      return found; // Its units come back as a return.
    }
    let held = found;
    for (const { ref, voided_at } of found.shipments) {
      if (parcels.parse(ref) && !voided_at && !sent.some(({ id }) => parcels.of(id) === ref)) {
        const body = { ref, expected_version: held.version, reason: "cancelled in Vendure" };
        held = await answer(this.orderd.api.POST("/v1/orders/{id}/void-shipment", { params: at(held), body }));
      }
    }
    return held;
  }

  private async cancel(held: Held | undefined): Promise<void> {
    if (held && held.status !== "cancelled") {
      const body = { allow_paid: true, reason: "cancelled in Vendure" };
      await answer(this.orderd.api.POST("/v1/orders/{id}/cancel", { params: at(held), body }));
    }
  }

  private async pay(ctx: RequestContext, order: Order, found: Held | undefined, wanted: Units): Promise<Held> {
    let held = found;
    if (!held || (held.status === "expired" && !wanted.equals(new Units(held.lines)))) {
      const locations = await this.channelLocations.of(
        ctx,
        order.channels.map(({ id }) => id),
      );
      held = await this.orderd.hold(order.code, {
        ...contentsOf(order, wanted),
        currency: order.currencyCode,
        locations,
      });
    }
    if (held.paid_at && held.status !== "cancelled") {
      return held;
    }
    const payment = order.payments.find(({ state }) => state === "Settled" || state === "Authorized");
    const body = { payment_ref: payment && payments.of(payment.id), expected_version: held.version, reacquire: true };
    return answer(this.orderd.api.POST("/v1/orders/{id}/pay", { params: at(held), body }));
  }

  /** Once all has shipped, orderd takes no edit, so only one that moves stock is worth its refusal. */
  private async amend(order: Order, held: Held, wanted: Units): Promise<Held> {
    const { customer_id, ...priced } = contentsOf(order, wanted);
    const sameTerms = held.total === order.totalWithTax && held.customer_id === customer_id;
    if (wanted.equals(new Units(held.lines)) && (sameTerms || held.status !== "paid")) {
      return held;
    }
    const body = { ...priced, customer_id, expected_version: held.version, reason: "edited in Vendure" };
    return answer(this.orderd.api.POST("/v1/orders/{id}/amend", { params: at(held), body }));
  }

  private async ship(order: Order, paid: Held, sent: Fulfillment[]): Promise<Held> {
    let held = paid;
    for (const parcel of sent) {
      const ref = parcels.of(parcel.id);
      if (!held.shipments.some((shipment) => shipment.ref === ref)) {
        const tracking = parcel.trackingCode.slice(0, trackingLength) || undefined;
        const body = { ref, tracking, lines: unitsIn(order, [parcel]).lines };
        held = await answer(this.orderd.api.POST("/v1/orders/{id}/shipments", { params: at(held), body }));
      }
    }
    return held;
  }

  private async takeBack(held: Held, units: Units): Promise<Held> {
    if (units.isEmpty) {
      return held;
    }
    const body = {
      ref: `return-${held.version}`,
      expected_version: held.version,
      lines: units.lines,
      restock: true,
      reason: "cancelled in Vendure",
    };
    return answer(this.orderd.api.POST("/v1/orders/{id}/returns", { params: at(held), body }));
  }
}

/** One fulfilment can serve several orders. */
function unitsIn(order: Order, fulfillments: Fulfillment[]): Units {
  const packed = fulfillments.flatMap(({ lines }) => lines);
  return new Units(
    order.lines.flatMap((line) =>
      packed
        .filter(({ orderLineId }) => orderLineId === line.id)
        .map(({ quantity }) => ({ sku: skus.of(line.productVariantId), quantity })),
    ),
  );
}

function shippedOf(held: Held | undefined): Units {
  return new Units(held?.shipments.filter(({ voided_at }) => !voided_at).flatMap(({ lines }) => lines) ?? []);
}

function returnedOf(held: Held | undefined): Units {
  return new Units(held?.returns.flatMap(({ lines }) => lines) ?? []);
}
