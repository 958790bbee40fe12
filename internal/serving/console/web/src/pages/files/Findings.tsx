import { capitalized, number, sentence, signed } from "../../format/text";
import { Card } from "../../ui/layout";
import { ItemLink } from "../../ui/links";
import { Notice } from "../../ui/states";
import { type Column, Table } from "../../ui/Table";
import { withLabels } from "./flags";
import type { Change, Progress, Report, Totals } from "./stockFile";

export const plain = (message: string) => sentence(withLabels(message));

/** What orderd made of a file. */
export function Findings({ of: report }: { of: Report }) {
  return (
    <div class="padded stack findings">
      {report.error && (
        <Notice tone={report.totals ? "warning" : "bad"}>
          {plain(report.error)}
          <Messages of={report.problems} />
        </Notice>
      )}
      {report.totals && <Counters of={report.totals} />}
      {report.warnings.map((warning) => (
        <Notice key={warning} tone="warning">
          {plain(warning)}
        </Notice>
      ))}
      <Messages of={report.notes} />
      {report.columns && <p class="muted">{sentence(report.columns)}</p>}
    </div>
  );
}

function Messages({ of }: { of: string[] }) {
  if (of.length === 0) return null;
  return (
    <ul>
      {of.map((message) => (
        <li key={message}>{capitalized(withLabels(message))}</li>
      ))}
    </ul>
  );
}

function Counters({ of }: { of: Totals }) {
  const totals = Object.entries({ new: of.created, changed: of.changed, unchanged: of.unchanged, skipped: of.skipped });
  if (of.conflicts > 0) totals.push(["in conflict", of.conflicts]);
  return (
    <p class="totals">
      {totals.map(([label, total]) => (
        <span key={label}>
          <strong class={total === 0 ? "muted" : ""}>{number(total)}</strong> {label}
        </span>
      ))}
    </p>
  );
}

const sku: Column<Change> = { title: "SKU", cell: (row) => (row.new ? row.sku : <ItemLink sku={row.sku} />) };
const location: Column<Change> = { title: "Location", cell: (row) => row.location };
const counts: Column<Change>[] = [
  { title: "Now", right: true, cell: (row) => (row.new ? <span class="muted">new</span> : number(row.from)) },
  { title: "After", right: true, cell: (row) => <strong>{row.untracked ? "not counted" : number(row.to)}</strong> },
  { title: "Difference", right: true, wideOnly: true, cell: (row) => signed(row.to - row.from) },
];

export function Changes({ of: { changes, totals } }: { of: Report }) {
  if (!totals || changes.length === 0) return null;
  const total = totals.created + totals.changed;
  const note = total > changes.length && `The first ${number(changes.length)} of ${number(total)}.`;
  const names = changes.some((change) => change.location) ? [sku, location] : [sku];
  return (
    <Card title="What would change" note={note}>
      <Table columns={[...names, ...counts]} rows={changes} />
    </Card>
  );
}

const stages = { check: "Reading the file", compare: "Comparing it with the stock", import: "Importing" };

export function Meter({ of }: { of?: Progress }) {
  const label = of ? stages[of.stage] : "Sending the file";
  const share = of && of.total > 0 ? of.done / of.total : undefined;
  return (
    <div class="padded" role="status">
      <p class="muted">
        {label}…{of?.stage === "import" && ` ${number(of.done)} of ${number(of.total)}. Keep this page open.`}
      </p>
      {share === undefined ? (
        <progress key="unknown" aria-label={label} />
      ) : (
        <progress aria-label={label} value={share} />
      )}
    </div>
  );
}
