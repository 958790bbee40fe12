import { useEffect, useRef, useState } from "preact/hooks";
import { asFailure, type Failure } from "../../api/failure";
import { count } from "../../format/text";
import { Action } from "../../ui/Dialog";
import { Card } from "../../ui/layout";
import { Failed, Notice } from "../../ui/states";
import { toast } from "../../ui/toast";
import { useLoad } from "../../ui/useLoad";
import { Changes, Findings, Meter, plain } from "./Findings";
import { Options } from "./Options";
import { type Progress, type Report, sendFile, type Upload } from "./stockFile";

/** How far an import has come. It is under way until it has a report or a failure. */
interface Outcome {
  progress?: Progress;
  report?: Report;
  failure?: Failure;
  /** The options that finish it, if it has stopped halfway. */
  resumption?: Upload["options"];
}

/** Takes one file from its preview to its import. */
export function Import({ name, content }: { name: string; content: Blob }) {
  const [options, setOptions] = useState<Upload["options"]>({});
  const [outcome, setOutcome] = useState<Outcome>();
  const upload = { content, options };

  // An import goes on when the user turns to another view, or another file.
  const isInView = useRef(true);
  useEffect(
    () => () => {
      isInView.current = false;
    },
    [],
  );

  async function run() {
    setOutcome({});
    const end = await importFile(upload, (progress) => setOutcome({ progress }));
    setOutcome(end);
    if (!end.report?.totals) setOptions({ ...options, ...end.resumption });
    if (!isInView.current) toast(verdict(name, end));
  }

  if (outcome) return <Result name={name} of={outcome} onAgain={() => setOutcome(undefined)} />;
  return <Preview name={name} upload={upload} onOptions={setOptions} onImport={run} />;
}

async function importFile(upload: Upload, onProgress: (progress: Progress) => void): Promise<Outcome> {
  const askBeforeLeaving = (event: Event) => event.preventDefault();
  addEventListener("beforeunload", askBeforeLeaving);
  const outcome: Outcome = {};
  const onResumption = (options: Upload["options"]) => Object.assign(outcome, { resumption: options });
  try {
    outcome.report = await sendFile("import", upload, { onProgress, onResumption });
  } catch (caught) {
    outcome.failure = asFailure(caught);
  } finally {
    removeEventListener("beforeunload", askBeforeLeaving);
  }
  return outcome;
}

function verdict(name: string, { report }: Outcome): string {
  if (!report?.totals) return `The import of ${name} did not finish`;
  const { conflicts } = report.totals;
  return conflicts > 0 ? `Imported ${name}, except for ${count(conflicts, "conflict")}` : `Imported ${name}`;
}

interface PreviewProps {
  name: string;
  upload: Upload;
  onOptions: (options: Upload["options"]) => void;
  onImport: () => void;
}

function Preview({ name, upload, onOptions, onImport }: PreviewProps) {
  const [progress, setProgress] = useState<Progress>();
  const { data: report, failure } = useLoad(
    (signal) => sendFile("preview", upload, { onProgress: setProgress, signal }),
    // Leaving the reason's field is the first half of a click on Import, which must then still be there.
    [{ ...upload.options, reason: undefined }],
  );
  const messages = report ? [report.error, ...report.problems, ...report.warnings] : [];
  const writes = report?.totals ? report.totals.created + report.totals.changed : 0;
  // A count that confirms the books is dated too, so that no older one replaces it.
  const canImport = report?.totals && writes + report.totals.unchanged > 0;

  const importButton = canImport && (
    <Action label="Import" title={`Import ${name}?`} primary onSubmit={async () => onImport()}>
      <p>This sets the counts on hand as in the file, with {count(writes, "change")} as of the preview.</p>
      <p>It cannot be undone, except by importing the old counts.</p>
    </Action>
  );
  return (
    <div class="with-aside import">
      <Card title={`Preview of ${name}`} note="Nothing has been written yet." actions={importButton}>
        {report && <Findings of={report} />}
        {failure && (failure.isOutage ? <Failed failure={failure} /> : <Refused failure={failure} />)}
        {!report && !failure && <Meter of={progress} />}
      </Card>
      <Options chosen={upload.options} messages={messages} refusal={failure?.message} onChange={onOptions} />
      {report && <Changes of={report} />}
    </div>
  );
}

function Refused({ failure }: { failure: Failure }) {
  const unconfirmed = "orderd did not confirm the import, and may have made part of it. Preview it again to go on.";
  return (
    <div class="padded">
      <Notice tone="bad">{failure.problem ? plain(failure.message) : unconfirmed}</Notice>
    </div>
  );
}

function Result({ name, of, onAgain }: { name: string; of: Outcome; onAgain: () => void }) {
  const { progress, report, failure } = of;
  if (!report && !failure) {
    return (
      <Card title={`Importing ${name}`}>
        <Meter of={progress} />
      </Card>
    );
  }
  const again = (
    <button type="button" onClick={onAgain}>
      Preview again
    </button>
  );
  return (
    <Card title={verdict(name, of)} actions={again}>
      {report && <Findings of={report} />}
      {failure && <Refused failure={failure} />}
    </Card>
  );
}
