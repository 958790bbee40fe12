import { useRef } from "preact/hooks";
import { toLocalInput } from "../../format/time";
import { Objections } from "../../ui/Form";
import { CheckField, SelectField, TextField } from "../../ui/fields";
import { Card } from "../../ui/layout";
import { Objection } from "../../ui/objection";
import { Values } from "../../ui/values";
import { plain } from "./Findings";
import { type Flag, flags, flagsNamedIn } from "./flags";
import type { Upload } from "./stockFile";

const usualFlags = flags.filter(({ usual }) => usual).map(({ name }) => name);

interface OptionsProps {
  chosen: Upload["options"];
  /** What orderd has said about the file. The options that it names come first. */
  messages: string[];
  /** Why orderd would not take the options themselves. */
  refusal?: string;
  onChange: (chosen: Upload["options"]) => void;
}

export function Options({ chosen, messages, refusal = "", onChange }: OptionsProps) {
  // An option stays in view once it has been named, also after it has done its job.
  const named = useRef(new Set([...usualFlags, ...Object.keys(chosen)])).current;
  for (const name of [...messages, refusal].flatMap(flagsNamedIn)) named.add(name);
  const objections = flagsNamedIn(refusal).map((name) => new Objection(name, plain(refusal)));

  function read(event: Event & { currentTarget: HTMLFormElement }) {
    event.preventDefault();
    const values = new Values(event.currentTarget);
    const given = flags.filter(({ name }) => values.text(name) !== "");
    onChange(
      Object.fromEntries(given.map((flag) => [flag.name, flagValue(flag, values.text(flag.name), chosen[flag.name])])),
    );
  }

  const fields = (first: boolean) =>
    flags
      .filter(({ name }) => named.has(name) === first)
      .map((flag) => <FlagField key={flag.name} flag={flag} initial={chosen[flag.name]} />);
  return (
    <Card title="Options" note="The preview follows what you choose.">
      <form class="form padded" autocomplete="off" onChange={read} onSubmit={read}>
        <Objections.Provider value={objections}>{fields(true)}</Objections.Provider>
        <details>
          <summary>More options</summary>
          <div class="form more-options">{fields(false)}</div>
        </details>
      </form>
    </Card>
  );
}

function flagValue({ name, kind }: Flag, typed: string, before?: string): string {
  // The field shows minutes, and the time of an import that goes on must stay exact.
  if (kind === "time") return before && toLocalInput(before) === typed ? before : (new Date(typed).toJSON() ?? typed);
  return name === "skip-rows" ? typed.replace(/[\s,]+/g, ",") : typed;
}

function FlagField({ flag: { name, label, hint, kind }, initial }: { flag: Flag; initial?: string }) {
  const labelled = { name, label, hint };
  switch (kind) {
    case "text":
      return <TextField {...labelled} initial={initial} />;
    case "time":
      return <TextField {...labelled} type="datetime-local" initial={toLocalInput(initial)} />;
    case "check":
      return <CheckField {...labelled} value="true" initial={Boolean(initial)} />;
    default:
      return <SelectField {...labelled} options={kind} initial={initial} />;
  }
}
