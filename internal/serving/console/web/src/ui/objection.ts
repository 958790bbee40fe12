import { asFailure } from "../api/failure";
import type { Problem } from "../api/types";
import { number, sentence } from "../format/text";

/** What is wrong with a form, in plain words. Throw one from onSubmit to show it beside a field. */
export class Objection extends Error {
  /** The name of the field at fault, if one is. */
  readonly field?: string;

  constructor(field: string | undefined, message: string) {
    super(message);
    this.field = field;
  }
}

/** For each of the API's codes, the field to show it beside. */
export type Blame = Record<string, string>;

export const orderChanged = "The order has changed since you opened it. Close this and look at it again.";

/** The API words these for programs. */
const plainWords: Record<string, string> = {
  idempotency_key_reused: "An earlier try went through after all, as it was typed then. Close this and check.",
  order_changed: orderChanged,
  external_ref_reused: orderChanged,
  order_paid: "The order has been paid meanwhile. Close this and look at it again.",
  invalid_transition: "The order's status does not allow this. Close this and look at it again.",
  unknown_location: "This location has been removed. Close this and choose another.",
  orders_open: "This customer has orders that are still open. Ship or cancel those first.",
  order_waiting: "The order is still waiting in line.",
  order_expired: "The order's hold has lapsed.",
  order_cancelled: "The order has been cancelled.",
};

/** Turns what a submission threw into objections, each beside its field where that can be told. */
export function objectionsTo(caught: unknown, form: HTMLFormElement, blame: Blame = {}): Objection[] {
  if (caught instanceof Objection) return [caught];
  const { problem, isOutage } = asFailure(caught);
  if (!problem || isOutage) {
    return [new Objection(undefined, "orderd did not confirm this. What you typed is kept: try again.")];
  }

  const blamed = blame[problem.code];
  const bySKU = complaintsBySKU(problem).map(([sku, text]) => new Objection(blamed ?? fieldOfSKU(form, sku), text));
  if (bySKU.length > 0) return bySKU;

  // A message about one field begins with its name.
  const [first = "", ...rest] = problem.detail.split(" ");
  if (form.elements.namedItem(first)) {
    const complaint = rest.join(" ").replace(": send ", ": enter ");
    return [new Objection(first, sentence(`This ${withLabels(complaint, form)}`))];
  }
  return [new Objection(blamed, plainWords[problem.code] ?? sentence(withLabels(problem.detail, form)))];
}

/** Calls other fields by their labels, where the API calls them by names such as sale_starts_at. */
function withLabels(text: string, form: HTMLFormElement): string {
  return text.replace(/\b[a-z]+(_[a-z]+)+\b/g, (name) => {
    const input = form.elements.namedItem(name);
    const label = input instanceof HTMLInputElement && input.labels?.[0]?.textContent;
    return label ? `“${label}”` : name;
  });
}

function complaintsBySKU(problem: Problem): [sku: string, text: string][] {
  const complaints: [string, string][] = [];
  for (const { sku, requested, available } of problem.shortages ?? []) {
    complaints.push([sku, `Not enough ${sku}: ${number(requested)} needed, ${number(available)} available.`]);
  }
  for (const { sku, remaining } of problem.limits ?? []) {
    complaints.push([sku, `This customer may order ${number(remaining)} more of ${sku}.`]);
  }
  for (const { sku, remaining } of problem.remaining ?? []) {
    complaints.push([sku, `Too many: the order has ${number(remaining)} of ${sku} left for this.`]);
  }
  for (const sku of problem.unknown_skus ?? []) {
    complaints.push([sku, `There is no item ${sku}. Check its spelling and case.`]);
  }
  for (const sku of problem.skus ?? []) {
    complaints.push([sku, `${sku} is not on sale now.`]);
  }
  return complaints;
}

/** The field in which a SKU was typed, or which is marked as being about it. */
function fieldOfSKU(form: HTMLFormElement, sku: string): string | undefined {
  const isAbout = (input: HTMLInputElement) =>
    input.dataset.sku === sku || (input.name.endsWith(".sku") && input.value.trim() === sku);
  return [...form.querySelectorAll("input")].find(isAbout)?.name;
}
