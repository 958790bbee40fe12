import { money } from "../../format/money";
import { sum } from "../../format/text";
import { useTyped } from "../../ui/Form";
import { ifReadable, type Values } from "../../ui/values";
import { readCharges, readCurrency, readLines } from "./lines";

/** What the order in a form comes to. A form that has no field for the currency is given it. */
export function Total({ currency: given }: { currency?: string }) {
  const typed = useTyped();
  const total = typed && ifReadable(() => totalOf(typed, given ?? readCurrency(typed)));
  return (
    <p class="form-total">
      Total <strong>{total ?? "–"}</strong>
    </p>
  );
}

function totalOf(values: Values, currency: string | undefined): string | undefined {
  const lines = readLines(values, currency).map(({ quantity, unit_price = 0 }) => quantity * unit_price);
  const minor = sum([...lines, ...readCharges(values, currency).map(({ amount }) => amount)]);
  return Number.isSafeInteger(minor) ? money(minor, currency) : undefined;
}
