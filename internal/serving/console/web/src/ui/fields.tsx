import type { ComponentChildren, InputHTMLAttributes } from "preact";
import { useContext, useId, useMemo, useState } from "preact/hooks";
import { Objections } from "./Form";

// A field is named as in the API, so that a refusal finds it. It keeps its own value: `initial` only starts it off.

interface Labelled {
  name: string;
  label: string;
  hint?: ComponentChildren;
}

interface ControlAttributes {
  id: string;
  name: string;
  "aria-invalid": boolean;
  "aria-describedby": string;
}

function Field({
  name,
  label,
  hint,
  children,
}: Labelled & { children: (own: ControlAttributes) => ComponentChildren }) {
  const id = useId();
  const all = useContext(Objections);
  // An objection stays with the field that had its name then: removing a row renames those below it.
  const objections = useMemo(() => all.filter(({ field }) => field === name), [all]);
  const invalid = objections.length > 0;
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {children({ id, name, "aria-invalid": invalid, "aria-describedby": `${id}-note` })}
      <p id={`${id}-note`} class={invalid ? "objection" : "hint"} role={invalid ? "alert" : undefined}>
        {invalid ? objections.map(({ message }) => message).join(" ") : hint}
      </p>
    </div>
  );
}

type InputProps = Labelled & { initial?: string | number } & Pick<
    InputHTMLAttributes,
    "placeholder" | "inputMode" | "list" | "onInput" | "autofocus" | "readOnly"
  > & { type?: "text" | "password" | "url" | "datetime-local"; "data-sku"?: string };

export function TextField({ name, label, hint, initial = "", type = "text", ...attributes }: InputProps) {
  const [first] = useState(String(initial));
  return (
    <Field name={name} label={label} hint={hint}>
      {(own) => (
        <input
          {...own}
          {...attributes}
          type={type as "text"}
          defaultValue={first}
          autocapitalize="off"
          spellcheck={false}
        />
      )}
    </Field>
  );
}

/** A field for a count. It is text, since a number input drops what it cannot read and changes as the page scrolls. */
export function NumberField(props: InputProps) {
  return <TextField inputMode="numeric" {...props} />;
}

interface SelectProps extends Labelled {
  options: [value: string, label: string][];
  initial?: string;
  onChange?: (value: string) => void;
}

export function SelectField({ options, initial, onChange, ...labelled }: SelectProps) {
  const [chosen, setChosen] = useState(initial);
  function choose(value: string) {
    setChosen(value);
    onChange?.(value);
  }
  return (
    <Field {...labelled}>
      {(own) => (
        <select {...own} value={chosen ?? options[0]?.[0]} onInput={(event) => choose(event.currentTarget.value)}>
          {options.map(([value, label]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}

export function CheckField({ initial, value = "on", ...labelled }: Labelled & { initial?: boolean; value?: string }) {
  return (
    <Field {...labelled}>{(own) => <input {...own} type="checkbox" value={value} defaultChecked={initial} />}</Field>
  );
}
