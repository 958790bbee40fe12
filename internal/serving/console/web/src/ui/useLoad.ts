import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { asFailure, Failure } from "../api/failure";

const retryMs = 2000;

/** A refresh that takes longer counts as an outage until it is answered. */
const patienceMs = 4000;

export const isSame = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);

export interface Load<Data> {
  /** The latest result. It stays through a reload and through an outage, and is the same object until it differs. */
  data?: Data;
  failure?: Failure;
  reload: () => void;
}

interface Outcome<Data> {
  subject: string;
  data?: Data;
  failure?: Failure;
}

/**
 * Loads data, and again whenever `about` changes: list there all that `load` depends on.
 * It keeps trying through an outage. With `refreshMs` it keeps the data fresh.
 */
export function useLoad<Data>(
  load: (signal: AbortSignal) => Promise<Data>,
  about: unknown[],
  refreshMs?: number,
): Load<Data> {
  const subject = JSON.stringify(about);
  const [outcome, setOutcome] = useState<Outcome<Data>>();
  const [reloads, setReloads] = useState(0);

  // A plain effect would wait for a frame, and a page's loads follow one another.
  useLayoutEffect(() => {
    const stop = new AbortController();
    let timer: number | undefined;

    const kept = (last?: Outcome<Data>) => (last?.subject === subject ? last.data : undefined);

    function succeed(data: Data, isRefresh: boolean) {
      const holdsStill = isRefresh && isUserDeciding();
      setOutcome((last) => {
        const before = kept(last);
        return { subject, data: before !== undefined && (holdsStill || isSame(before, data)) ? before : data };
      });
    }

    function fail(failure: Failure, isRefresh: boolean) {
      const keepsData = failure.isOutage || (isRefresh && isUserDeciding());
      setOutcome((last) => ({ subject, failure, data: keepsData ? kept(last) : undefined }));
    }

    async function attempt(isRefresh: boolean) {
      if (isRefresh) timer = setTimeout(() => fail(new Failure(), true), patienceMs);
      try {
        const data = await load(stop.signal).finally(() => clearTimeout(timer));
        if (stop.signal.aborted) return;
        succeed(data, isRefresh);
      } catch (caught) {
        if (stop.signal.aborted) return;
        const failure = asFailure(caught);
        fail(failure, isRefresh);
        if (failure.isOutage) {
          timer = setTimeout(() => attempt(isRefresh), retryMs);
          return;
        }
      }
      if (refreshMs) refreshIn(refreshMs);
    }

    function refreshIn(ms: number) {
      timer = setTimeout(() => (document.hidden ? refreshIn(ms) : attempt(true)), ms);
    }

    attempt(false);
    return () => {
      stop.abort();
      clearTimeout(timer);
    };
  }, [subject, reloads]);

  const current = outcome?.subject === subject ? outcome : undefined;
  return { data: current?.data, failure: current?.failure, reload: () => setReloads((n) => n + 1) };
}

/** Reloads when a value changes. Unlike a change of subject, that keeps the old data in view meanwhile. */
export function useReloadOn<Value>(value: Value, { reload }: Pick<Load<never>, "reload">) {
  const last = useRef(value);
  useEffect(() => {
    if (last.current !== value) reload();
    last.current = value;
  }, [value]);
}

/** The page holds still under a dialog, whose button a change could take away, and the dialog with it. */
function isUserDeciding(): boolean {
  return document.querySelector("dialog[open]") !== null;
}
