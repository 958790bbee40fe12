import createClient from "openapi-fetch";
import { Failure, isRefusal } from "./failure";
import { storedKey } from "./key";
import type { paths } from "./schema";
import type { Problem } from "./types";

/** Longer than orderd takes to give up on its store. */
const timeoutMs = 20_000;

/** Hears "refused" when orderd does not know the key, as after it is revoked. */
export const keyWatch = new EventTarget();

/** Sends a request with the user's key, unless it has one already. */
export async function sendWithin(request: Request, ms: number): Promise<Response> {
  const key = storedKey();
  if (key && !request.headers.has("Authorization")) {
    request.headers.set("Authorization", `Bearer ${key}`);
  }
  const signal = AbortSignal.any([request.signal, AbortSignal.timeout(ms)]);
  const response = await fetch(request, { signal, cache: "no-store" });
  if (response.status === 401) keyWatch.dispatchEvent(new Event("refused"));
  return response;
}

/** The typed API. Pass each of its calls to `result`. */
export const api = createClient<paths>({ fetch: (request) => sendWithin(request, timeoutMs) });

export interface Answer<Body> {
  data?: Body;
  error?: unknown;
  response: Response;
}

/** Waits for a call, and returns its body or throws a Failure. */
export async function result<Body>(call: Promise<Answer<Body>>): Promise<Body> {
  const answer = await call.catch(() => undefined);
  if (answer?.response.ok) return answer.data as Body;
  throw failureOf(answer?.error);
}

/** Like `result`, for a write that makes something. It gives undefined if orderd had that already, and made nothing. */
export async function newResult<Body>(call: Promise<Answer<Body>>): Promise<Body | undefined> {
  const body = await result(call);
  return (await call).response.headers.has("Idempotent-Replayed") ? undefined : body;
}

/** Like `result`, for a read of what may not exist. */
export async function optionalResult<Body>(call: Promise<Answer<Body>>): Promise<Body | undefined> {
  try {
    return await result(call);
  } catch (caught) {
    if (!isRefusal(caught, "not_found")) throw caught;
  }
}

/** Reads the body of an answer that is not a success. */
export function failureOf(body: unknown): Failure {
  return new Failure(isProblem(body) ? body : undefined);
}

/** A proxy in front of orderd may answer with anything. */
function isProblem(body: unknown): body is Problem {
  return typeof body === "object" && body !== null && "code" in body && "detail" in body;
}

/** The header under which a write is made once, however often it is sent. */
export type Once = { "Idempotency-Key": string };

export function newOnce(): Once {
  // crypto.randomUUID is missing on pages that are served without TLS.
  const words = crypto.getRandomValues(new Uint32Array(4));
  return { "Idempotency-Key": `console-${words.join("-")}` };
}
