import type { Order } from "../../api/types";
import { toDecimal } from "../../format/money";
import { TextField } from "../../ui/fields";
import { Rows } from "../../ui/Rows";

/** Fields for tax, shipping and discounts, starting from those of an order if there is one. */
export function ChargeRows({ of: order }: { of?: Order }) {
  const initial = order?.charges.map(({ name, amount }) => ({ name, amount: toDecimal(amount, order.currency) })) ?? [];
  return (
    <Rows legend="Charges" add="Add a charge" initial={initial} blank={{ name: "", amount: "" }}>
      {({ name, amount }, index) => (
        <>
          <TextField name={`charges[${index}].name`} label="Charge" initial={name} placeholder="Such as shipping" />
          {/* A phone's keypad for numbers has no minus sign, which a discount needs. */}
          <TextField name={`charges[${index}].amount`} label="Amount" initial={amount} />
        </>
      )}
    </Rows>
  );
}
