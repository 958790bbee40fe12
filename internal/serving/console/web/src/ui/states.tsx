import { CircleAlert, CloudOff, Inbox, type LucideIcon } from "lucide-preact";
import type { ComponentChildren } from "preact";
import type { Failure } from "../api/failure";
import { sentence } from "../format/text";
import type { Load } from "./useLoad";

/** Shows a load as what it is: under way, failed, or done. Through an outage it keeps what it had. */
export function Loaded<Data>({ of, children }: { of: Load<Data>; children: (data: Data) => ComponentChildren }) {
  if (of.data === undefined) return of.failure ? <Failed failure={of.failure} /> : <Loading />;
  return (
    <>
      {of.failure?.isOutage && <OutOfDate />}
      {children(of.data)}
    </>
  );
}

export function OutOfDate() {
  return (
    <p class="notice warning stale" role="status">
      orderd is not answering, so this may be out of date. Trying again…
    </p>
  );
}

export function Loading() {
  return (
    <div class="loading" role="status" aria-label="Loading">
      <span />
      <span />
      <span />
    </div>
  );
}

export function Failed({ failure }: { failure: Failure }) {
  return (
    <div class="failed" role="alert">
      {failure.isOutage ? (
        <Empty icon={CloudOff} title="orderd is not answering">
          {failure.problem && `${sentence(failure.message)} `}Trying again…
        </Empty>
      ) : (
        <Empty icon={CircleAlert} title={failure.code === "not_found" ? "Not found" : "This cannot be shown"}>
          {sentence(failure.message)}
        </Empty>
      )}
    </div>
  );
}

interface EmptyProps {
  title: string;
  icon?: LucideIcon;
  children?: ComponentChildren;
}

export function Empty({ title, icon: Icon = Inbox, children }: EmptyProps) {
  return (
    <div class="empty">
      <Icon size={24} />
      <strong>{title}</strong>
      {children && <div>{children}</div>}
    </div>
  );
}

export type Tone = "neutral" | "good" | "info" | "warning" | "bad";

export function Notice({ tone = "info", children }: { tone?: Tone; children: ComponentChildren }) {
  return (
    <div class={`notice ${tone}`} role={tone === "bad" ? "alert" : "status"}>
      {children}
    </div>
  );
}

export function Badge({ tone = "neutral", children }: { tone?: Tone; children: ComponentChildren }) {
  return <span class={`badge ${tone}`}>{children}</span>;
}
