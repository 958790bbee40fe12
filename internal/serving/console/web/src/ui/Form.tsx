import { type ComponentChildren, createContext } from "preact";
import { useContext, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { newOnce, type Once } from "../api/client";
import { type Blame, type Objection, objectionsTo } from "./objection";
import { Notice } from "./states";
import { toast } from "./toast";
import { Values } from "./values";

export const Objections = createContext<Objection[]>([]);

const Typed = createContext<Values | undefined>(undefined);

/** What the form around the caller holds now, for a part of it that follows the typing. */
export const useTyped = () => useContext(Typed);

export interface FormProps {
  /** The label of the button. */
  submit: string;
  /** Set for what cannot be undone. */
  danger?: boolean;
  /** Send `once` as the write's header. It stays the same until a submission succeeds, so a retry acts once. */
  onSubmit: (values: Values, once: Once) => Promise<unknown>;
  onCancel?: () => void;
  blame?: Blame;
  children?: ComponentChildren;
}

/** A form that submits once at a time, keeps what was typed, and shows refusals beside their fields. */
export function Form({ submit, danger, onSubmit, onCancel, blame, children }: FormProps) {
  const element = useRef<HTMLFormElement>(null);
  const once = useRef(newOnce());
  const underWay = useRef(false); // State would come too late for a second click.
  const touched = useRef(false);
  const [typed, setTyped] = useState<Values>();
  const [busy, setBusy] = useState(false);
  const [objections, setObjections] = useState<Objection[]>([]);

  async function send(event: SubmitEvent) {
    event.preventDefault();
    const form = element.current;
    if (!form || underWay.current) return;
    underWay.current = true;
    setBusy(true);
    try {
      await onSubmit(new Values(form), once.current);
      once.current = newOnce();
      setObjections([]);
    } catch (caught) {
      const found = objectionsTo(caught, form, blame);
      setObjections(found);
      if (!form.isConnected) toast(`${submit}: ${found[0]?.message}`); // The user has gone back meanwhile.
    } finally {
      underWay.current = false;
      setBusy(false);
    }
  }

  const follow = () => setTyped(element.current ? new Values(element.current) : undefined);
  useLayoutEffect(follow, []);

  function noteInput() {
    touched.current = true;
    follow();
  }

  /** The Enter that opened a dialog must not confirm it too, if it is pressed twice. Enter in a field clicks the button. */
  function ignoreEarlyEnter(click: MouseEvent) {
    const isFromField = click.detail === 0 && document.activeElement?.matches("input, select");
    if (isFromField && !touched.current) click.preventDefault();
  }

  useLayoutEffect(() => {
    // The fields render after this, so they are not yet marked as invalid.
    const fields = [...(element.current?.querySelectorAll<HTMLInputElement>("[name]") ?? [])];
    fields.find(({ name }) => objections.some(({ field }) => field === name))?.focus();
  }, [objections]);

  const general = useMemo(
    () => objections.filter(({ field }) => !field || !element.current?.elements.namedItem(field)),
    [objections],
  );
  return (
    <form ref={element} class="form" onSubmit={send} onInput={noteInput} aria-busy={busy} autocomplete="off" noValidate>
      <Objections.Provider value={objections}>
        <Typed.Provider value={typed}>{children}</Typed.Provider>
      </Objections.Provider>
      {general.map(({ message }) => (
        <Notice key={message} tone="bad">
          {message}
        </Notice>
      ))}
      <footer>
        {onCancel && (
          <button type="button" aria-disabled={busy} onClick={() => underWay.current || onCancel()}>
            Close
          </button>
        )}
        <button
          type="submit"
          class={danger ? "danger solid" : "primary"}
          aria-disabled={busy}
          onClick={ignoreEarlyEnter}
        >
          {submit}
        </button>
      </footer>
    </form>
  );
}
