import type { FunctionComponent } from "preact";
import type { Status } from "../../api/types";
import { Amend } from "./Amend";
import { Cancel, Complete } from "./ending";
import { Extend, Pay, StartPayment } from "./payment";
import { Return, ShipAll, ShipParcel } from "./shipping";
import type { StepProps } from "./step";

/** The steps that would change an order of each status, with the likeliest last. */
const stepsByStatus: Record<Status, FunctionComponent<StepProps>[]> = {
  waiting: [Cancel],
  created: [Cancel, Amend, Extend, StartPayment, Pay],
  paying: [Cancel, Amend, Extend, Pay],
  paid: [Cancel, Amend, Return, ShipParcel, ShipAll],
  shipped: [Return, Complete],
  completed: [Return],
  cancelled: [],
  expired: [Cancel, Pay],
};

export function Steps(props: StepProps) {
  return (
    <>
      {stepsByStatus[props.order.status].map((Step) => (
        <Step key={Step} {...props} />
      ))}
    </>
  );
}
