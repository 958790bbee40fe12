import type { Problem } from "./types";

/** Why a call gave no result: orderd refused it, or did not answer. */
export class Failure extends Error {
  /** What orderd said, if it said anything. */
  readonly problem?: Problem;

  constructor(problem?: Problem) {
    super(problem?.detail ?? "orderd did not answer");
    this.problem = problem;
  }

  /** The API's code, such as insufficient_stock. */
  get code(): string | undefined {
    return this.problem?.code;
  }

  /** Whether the same call may succeed later. If it was a write, it may have been made. */
  get isOutage(): boolean {
    const status = this.problem?.status;
    return status === undefined || status === 429 || status >= 500;
  }
}

/** Narrows what was caught to a Failure. Anything else is a bug, and is thrown on. */
export function asFailure(caught: unknown): Failure {
  if (caught instanceof Failure) return caught;
  throw caught;
}

/** Reports whether what was caught is a refusal with this code. */
export function isRefusal(caught: unknown, code: string): caught is Failure {
  return caught instanceof Failure && caught.code === code;
}
