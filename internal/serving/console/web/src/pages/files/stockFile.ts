import { failureOf, sendWithin } from "../../api/client";
import { Failure } from "../../api/failure";
import { minute } from "../../format/time";

// These mirror internal/serving/console/import.go and upload.go.

export const maxFileMiB = 32;

export interface Progress {
  stage: "check" | "compare" | "import";
  done: number;
  /** 0 if it is not known. */
  total: number;
}

export interface Change {
  sku: string;
  location: string;
  new: boolean;
  from: number;
  to: number;
  untracked: boolean;
}

export interface Totals {
  created: number;
  changed: number;
  unchanged: number;
  skipped: number;
  conflicts: number;
}

export interface Report {
  columns: string;
  warnings: string[];
  changes: Change[];
  notes: string[];
  /** Missing if the file was refused, or its import stopped. */
  totals?: Totals;
  error: string;
  problems: string[];
}

interface Update {
  progress?: Progress;
  resumption?: Upload["options"];
  report?: Report;
}

/** A file, and the flags of orderd stock import by name. */
export interface Upload {
  content: Blob;
  options: Record<string, string>;
}

interface Watcher {
  onProgress: (progress: Progress) => void;
  /** Is told, before anything is written, the options with which the import can go on if it stops. */
  onResumption?: (options: Upload["options"]) => void;
  signal?: AbortSignal;
}

const longestJobMs = 12 * minute;

async function call(route: string, init: RequestInit): Promise<Response> {
  const response = await sendWithin(new Request(`/console/stock-file/${route}`, init), longestJobMs).catch(noAnswer);
  if (!response.ok) throw failureOf(await response.json().catch(noAnswer));
  return response;
}

function noAnswer(): never {
  throw new Failure();
}

/** Has orderd preview or import a file. It throws a Failure only if there is no report. */
export async function sendFile(
  step: "preview" | "import",
  { content, options }: Upload,
  { onProgress, onResumption, signal }: Watcher,
): Promise<Report> {
  const response = await call(`${step}?${new URLSearchParams(options)}`, { method: "POST", body: content, signal });
  for await (const line of linesOf(response)) {
    const { progress, resumption, report }: Update = JSON.parse(line);
    if (report) return report;
    if (progress) onProgress(progress);
    if (resumption) onResumption?.(resumption);
  }
  return noAnswer();
}

async function* linesOf(response: Response): AsyncGenerator<string> {
  const reader = (response.body ?? noAnswer()).pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (;;) {
    const { done, value } = await reader.read().catch(noAnswer);
    if (done) return;
    const lines = (unfinished + value).split("\n");
    unfinished = lines.pop() ?? "";
    yield* lines;
  }
}

export async function fetchExport(): Promise<Blob> {
  const response = await call("export", {});
  return response.blob().catch(noAnswer);
}
