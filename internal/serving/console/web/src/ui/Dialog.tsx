import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { useSession } from "../shell/session";
import { Form, type FormProps } from "./Form";

interface DialogProps {
  title: string;
  onClose: () => void;
  /** Set if only the dialog's own buttons may close it. */
  insistent?: boolean;
  children: ComponentChildren;
}

/**
 * A modal dialog, open for as long as it is rendered. A click beside it does nothing, so no
 * typing is lost. Nor does Escape while a write is under way, so that its refusal is seen.
 */
export function Dialog({ title, onClose, insistent, children }: DialogProps) {
  const element = useRef<HTMLDialogElement>(null);
  const titleID = useId();
  useLayoutEffect(() => {
    const dialog = element.current;
    dialog?.showModal();
    return () => dialog?.close(); // This gives the focus back.
  }, []);

  // A browser honours a second Escape even if the first was prevented, so the dialog opens again instead.
  function closed({ currentTarget: dialog }: { currentTarget: HTMLDialogElement }) {
    if (!dialog.isConnected) return; // The closing above is reported later, when another dialog may have opened.
    if (insistent || dialog.querySelector("form[aria-busy=true]")) dialog.showModal();
    else onClose();
  }

  return (
    <dialog ref={element} aria-labelledby={titleID} onClose={closed}>
      <h2 id={titleID}>{title}</h2>
      {children}
    </dialog>
  );
}

interface ActionProps extends Omit<FormProps, "submit" | "onCancel"> {
  label: string;
  /** The dialog's title and its button, if not the label. */
  title?: string;
  submit?: string;
  primary?: boolean;
  /** Called when the dialog closes, whether or not anything was done. Reload here. */
  onClose?: () => void;
}

/**
 * A button for a write. It opens a dialog with the given fields, or with a sentence to confirm,
 * which closes when onSubmit succeeds. A read-only key does not see it.
 *
 * The dialog keeps the props that it opened with, so that it acts on what it showed.
 */
export function Action(props: ActionProps) {
  const [opened, setOpened] = useState<ActionProps>();
  if (useSession().readOnly) return null;

  function close() {
    setOpened(undefined);
    props.onClose?.();
  }

  const { label, primary, danger } = props;
  return (
    <>
      <button type="button" class={primary ? "primary" : danger ? "danger" : ""} onClick={() => setOpened(props)}>
        {label}
      </button>
      {opened && <ActionDialog {...opened} onClose={close} />}
    </>
  );
}

function ActionDialog({
  label,
  title = label,
  submit = label,
  onClose,
  onSubmit,
  ...form
}: ActionProps & { onClose: () => void }) {
  return (
    <Dialog title={title} onClose={onClose}>
      <Form {...form} submit={submit} onCancel={onClose} onSubmit={(...sent) => onSubmit(...sent).then(onClose)} />
    </Dialog>
  );
}
