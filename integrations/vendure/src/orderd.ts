import createClient, { type Client } from "openapi-fetch";
import { references } from "./names";
import type { OrderdOptions } from "./options";
import type { components, paths } from "./schema";

export type Schemas = components["schemas"];
export type Item = Schemas["Item"];
/** An order as orderd has it. */
export type Held = Schemas["Order"];

/** orderd said no, and changed nothing. */
export class Refusal extends Error {
  constructor(readonly problem: Schemas["Problem"]) {
    super(`${problem.code}: ${problem.detail}`);
  }
}

/** orderd gave no verdict, so a write may or may not have happened. */
export class Outage extends Error {}

export function isRefusal(error: unknown, code: Schemas["Code"]): error is Refusal {
  return error instanceof Refusal && error.problem.code === code;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The most SKUs that one request may name. */
export const skusPerRead = 100;

/** Above orderd's own limit of 5 seconds, so that its answer comes first. */
const timeoutMs = 10_000;
const verdicts = new Set([400, 409, 410, 413, 422]);

export class Orderd {
  readonly api: Client<paths>;

  constructor(private readonly options: OrderdOptions) {
    this.api = createClient<paths>({
      baseUrl: options.url,
      headers: options.key ? { Authorization: `Bearer ${options.key}` } : {},
      fetch: (request) => fetch(request, { signal: AbortSignal.timeout(timeoutMs) }),
    });
  }

  async items(sku: string[]): Promise<Map<string, Item>> {
    const page = await answer(this.api.GET("/v1/stock", { params: { query: { sku } } }));
    return new Map(page.items.map((item) => [item.sku, item]));
  }

  async order(code: string): Promise<Held | undefined> {
    const query = { external_ref: references.of(code) };
    const page = await answer(this.api.GET("/v1/orders", { params: { query } }));
    return page.items[0];
  }

  hold(code: string, contents: Schemas["HoldRequest"]): Promise<Held> {
    const path = { external_ref: references.of(code) };
    const body = { ...contents, hold_seconds: this.options.holdSeconds };
    return answer(this.api.PUT("/v1/holds/{external_ref}", { params: { path }, body }));
  }

  async release(code: string, held: Held): Promise<void> {
    const params = { path: { external_ref: references.of(code) }, query: { expected_version: held.version } };
    await answer(this.api.DELETE("/v1/holds/{external_ref}", { params }));
  }
}

/** The parameters that address an order. */
export function at(held: Held) {
  return { path: { id: held.id } };
}

export function isUnpaid(held: Held): boolean {
  return held.status === "created" || held.status === "paying";
}

/** Returns the body of a success, and throws a Refusal or an Outage otherwise. */
export async function answer<T>(call: Promise<{ data?: T; error?: Schemas["Problem"]; response: Response }>) {
  const { data, error, response } = await call.catch((failure: Error) => {
    throw new Outage(`orderd cannot be reached: ${messageOf(failure.cause ?? failure)}`);
  });
  if (response.ok) {
    return data as T;
  }
  throw failureOf(response.status, error);
}

/** A wrong key or address is an outage too: the work must wait until someone mends it. */
export function failureOf(status: number, problem: Schemas["Problem"] | undefined): Refusal | Outage {
  if (problem?.code && verdicts.has(status)) {
    return new Refusal(problem);
  }
  return new Outage(`orderd answered ${status}: ${problem?.detail ?? "check the plugin's url"}`);
}
