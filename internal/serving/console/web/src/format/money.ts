// Browsers know how many decimals people like to see, which for some currencies is fewer than
// ISO 4217 gives their minor unit. So the exceptions to two decimals are listed here.
const currenciesByDecimals: [number, string][] = [
  [0, "BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX UYI VND VUV XAF XOF XPF"],
  [3, "BHD IQD JOD KWD LYD OMR TND"],
  [4, "CLF UYW"],
];

/** The decimals of a currency's minor unit. An amount with no currency is shown as it is stored. */
export function decimalsOf(currency: string | undefined): number {
  if (!currency) return 0;
  return currenciesByDecimals.find(([, codes]) => codes.split(" ").includes(currency))?.[0] ?? 2;
}

/** Writes minor units as a decimal, such as 12.50. It moves digits, since dividing would round large amounts. */
export function toDecimal(minor: number, currency: string | undefined): string {
  const decimals = decimalsOf(currency);
  const digits = String(Math.abs(minor)).padStart(decimals + 1, "0");
  const unsigned = decimals === 0 ? digits : `${digits.slice(0, -decimals)}.${digits.slice(-decimals)}`;
  return minor < 0 ? `-${unsigned}` : unsigned;
}

/** Reads a decimal as minor units. It gives undefined unless the currency can hold the amount exactly. */
export function fromDecimal(text: string, currency: string | undefined): number | undefined {
  const decimals = decimalsOf(currency);
  const [, whole, fraction = ""] = /^(-?\d+)(?:[.,](\d+))?$/.exec(text) ?? [];
  if (whole === undefined || fraction.length > decimals) return undefined;
  return Number(whole + fraction.padEnd(decimals, "0"));
}

const formats = new Map<string | undefined, Intl.NumberFormat>();

/** €12.50 */
export function money(minor: number, currency: string | undefined): string {
  const style = currency ? "currency" : "decimal";
  const format =
    formats.get(currency) ??
    new Intl.NumberFormat(undefined, { style, currency, minimumFractionDigits: decimalsOf(currency) });
  formats.set(currency, format);
  return format.format(toDecimal(minor, currency) as Intl.StringNumericLiteral);
}
