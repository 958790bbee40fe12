import { useId, useState } from "preact/hooks";
import { api, result } from "../api/client";
import type { Units } from "../api/types";
import { number } from "../format/text";
import { NumberField, TextField } from "./fields";
import { Rows } from "./Rows";
import { useLoad } from "./useLoad";
import type { Values } from "./values";

export type Row = Units & { price?: string };

const blank: Row = { sku: "", quantity: 1 };

interface SKURowsProps {
  /** The API's name for the list. */
  name: string;
  legend: string;
  /** The label of the button that adds a row. */
  add: string;
  initial?: Row[];
  priced?: boolean;
}

/** Fields for a list of SKUs and quantities, such as an order's lines. */
export function SKURows({ name, legend, add, initial = [blank], priced }: SKURowsProps) {
  const [typed, setTyped] = useState("");
  const suggestionsID = useId();

  return (
    <>
      <Rows legend={legend} add={add} initial={initial} blank={blank}>
        {(row, index) => (
          <>
            <TextField
              name={`${name}[${index}].sku`}
              label="SKU"
              initial={row.sku}
              list={suggestionsID}
              onInput={(event) => setTyped(event.currentTarget.value.trim())}
            />
            <NumberField name={`${name}[${index}].quantity`} label="Quantity" initial={row.quantity} />
            {priced && (
              <TextField
                name={`${name}[${index}].unit_price`}
                label="Unit price"
                initial={row.price}
                inputMode="decimal"
              />
            )}
          </>
        )}
      </Rows>
      <Suggestions id={suggestionsID} prefix={typed} />
    </>
  );
}

function Suggestions({ id, prefix }: { id: string; prefix: string }) {
  const query = { prefix: prefix || undefined, ignore_case: true, limit: 10 };
  const found = useLoad((signal) => result(api.GET("/v1/stock", { params: { query }, signal })), [prefix]);
  return (
    <datalist id={id}>
      {found.data?.items.map(({ sku, tracked, available }) => (
        <option key={sku} value={sku}>
          {tracked && `${number(available)} available`}
        </option>
      ))}
    </datalist>
  );
}

/** Reads what was typed into SKURows. */
export function readUnits(values: Values, name: string): Units[] {
  const units: Units[] = [];
  for (let index = 0; values.has(`${name}[${index}].sku`); index++) {
    units.push({ sku: values.text(`${name}[${index}].sku`), quantity: values.integer(`${name}[${index}].quantity`) });
  }
  return units;
}
