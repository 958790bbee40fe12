import type { ComponentChildren } from "preact";
import { api, type Once } from "../../api/client";
import { isRefusal } from "../../api/failure";
import type { Order, Schemas } from "../../api/types";
import { number } from "../../format/text";
import { Action } from "../../ui/Dialog";
import { TextField } from "../../ui/fields";
import { Card } from "../../ui/layout";
import { ItemLink } from "../../ui/links";
import { Objection } from "../../ui/objection";
import { Badge } from "../../ui/states";
import { Time } from "../../ui/Time";
import type { Values } from "../../ui/values";
import { paramsFor, type StepProps, takeStep } from "./step";

export function Parcels({ order, reload }: StepProps) {
  if (order.shipments.length === 0) return null;
  return (
    <Card title="Parcels">
      {order.shipments.map((shipment) => (
        <Parcel
          key={shipment.ref ?? ""}
          name={shipment.ref ?? "All that was left"}
          at={shipment.at}
          aside={<SetTracking order={order} reload={reload} shipment={shipment} />}
        >
          <Contents lines={shipment.lines} place="from" />
          <Contents lines={shipment.components ?? []} place="as a component, from" />
          {shipment.tracking && (
            <p>
              <span class="muted">Tracking</span> {shipment.tracking}
            </p>
          )}
        </Parcel>
      ))}
    </Card>
  );
}

export function Returns({ order }: { order: Order }) {
  if (order.returns.length === 0) return null;
  return (
    <Card title="Returns">
      {order.returns.map(({ ref, at, lines, restock, reason }) => (
        <Parcel
          key={ref}
          name={ref}
          at={at}
          aside={restock ? <Badge tone="good">Restocked</Badge> : <Badge>Not restocked</Badge>}
        >
          <Contents lines={lines} place="to" />
          {reason && <p class="muted">{reason}</p>}
        </Parcel>
      ))}
    </Card>
  );
}

interface ParcelProps {
  name: string;
  at: string;
  aside: ComponentChildren;
  children: ComponentChildren;
}

function Parcel({ name, at, aside, children }: ParcelProps) {
  return (
    <article class="parcel">
      <div>
        <h3>
          {name} <Time at={at} />
        </h3>
        {children}
      </div>
      <div>{aside}</div>
    </article>
  );
}

function Contents({ lines, place }: { lines: Schemas["LocatedUnits"][]; place: string }) {
  return (
    <>
      {lines.map(({ sku, quantity, location }) => (
        <p key={`${sku}\n${location}`}>
          {number(quantity)} × <ItemLink sku={sku} /> <span class="muted">{location && `${place} ${location}`}</span>
        </p>
      ))}
    </>
  );
}

/** The API sets tracking by a repeat of the shipment, which needs its ref. */
function SetTracking({ order, reload, shipment }: StepProps & { shipment: Schemas["Shipment"] }) {
  const { ref } = shipment;
  if (!ref) return null;
  const setTracking = async (values: Values, once: Once) => {
    const tracking = values.optional("tracking");
    if (!tracking) throw new Objection("tracking", "Enter the tracking number or link.");
    const lines = shipment.lines.map(({ sku, quantity }) => ({ sku, quantity }));
    const repeat = (location?: string) =>
      takeStep(order, "Tracking saved", () =>
        api.POST("/v1/orders/{id}/shipments", {
          params: paramsFor(order, once),
          body: { ref, lines, tracking, location },
        }),
      );
    try {
      await repeat();
    } catch (caught) {
      if (!isRefusal(caught, "external_ref_reused")) throw caught;
      // A repeat must name a location if the first request did, which the order does not show.
      await repeat(shipment.lines[0]?.location);
    }
  };
  return (
    <Action label="Set tracking" submit="Save" onSubmit={setTracking} onClose={reload}>
      <TextField name="tracking" label={`Tracking of ${ref}`} initial={shipment.tracking} />
    </Action>
  );
}
