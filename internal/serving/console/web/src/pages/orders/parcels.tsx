import type { ComponentChildren } from "preact";
import { api, type Once } from "../../api/client";
import { isRefusal } from "../../api/failure";
import type { Order, Schemas } from "../../api/types";
import { count, number, sum } from "../../format/text";
import { Action } from "../../ui/Dialog";
import { TextField } from "../../ui/fields";
import { Card } from "../../ui/layout";
import { ItemLink } from "../../ui/links";
import { Objection } from "../../ui/objection";
import { Badge } from "../../ui/states";
import { Time } from "../../ui/Time";
import type { Values } from "../../ui/values";
import { type StepProps, stepOn, takeStep } from "./step";

export function Parcels({ order, reload }: StepProps) {
  if (order.shipments.length === 0) return null;
  return (
    <Card title="Parcels">
      {order.shipments.map((shipment, index) => (
        <Parcel
          key={index}
          name={shipment.ref ?? "All that was left"}
          at={shipment.at}
          aside={<ParcelActions order={order} reload={reload} shipment={shipment} />}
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

type ShipmentProps = StepProps & { shipment: Schemas["Shipment"] };

function ParcelActions(props: ShipmentProps) {
  if (props.shipment.voided_at) return <Badge>Voided</Badge>;
  return (
    <div class="actions">
      <Void {...props} />
      <SetTracking {...props} />
    </div>
  );
}

function Void({ order, reload, shipment }: ShipmentProps) {
  // The API can name only the latest of those that have no ref.
  const isNameable = shipment.ref || shipment === order.shipments.findLast(({ ref }) => !ref);
  if (order.status === "completed" || !isNameable) return null;
  const voidIt = (values: Values, once: Once) => {
    const body = { ref: shipment.ref, reason: values.optional("reason") };
    return takeStep(order, "Parcel voided", () => api.POST("/v1/orders/{id}/void-shipment", stepOn(order, once, body)));
  };
  const units = count(sum(shipment.lines.map(({ quantity }) => quantity)), "unit");
  return (
    <Action label="Void" title={`Void ${shipment.ref ?? "this parcel"}?`} danger onSubmit={voidIt} onClose={reload}>
      <p>This says that it never left. The order holds its {units} again. For goods that came back, take a return.</p>
      <TextField name="reason" label="Reason" placeholder="Optional" />
    </Action>
  );
}

/** The API sets tracking by a repeat of the shipment, which needs its ref. */
function SetTracking({ order, reload, shipment }: ShipmentProps) {
  const { ref } = shipment;
  if (!ref) return null;
  const setTracking = async (values: Values, once: Once) => {
    const tracking = values.optional("tracking");
    if (!tracking) throw new Objection("tracking", "Enter the tracking number or link.");
    const lines = shipment.lines.map(({ sku, quantity }) => ({ sku, quantity }));
    const repeat = (location?: string) =>
      takeStep(order, "Tracking saved", () =>
        api.POST("/v1/orders/{id}/shipments", stepOn(order, once, { ref, lines, tracking, location })),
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
