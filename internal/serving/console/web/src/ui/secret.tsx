import type { ComponentChildren } from "preact";
import { asFailure } from "../api/failure";
import { CopyButton } from "./CopyButton";
import { Dialog } from "./Dialog";
import { Objection } from "./objection";
import { Notice } from "./states";
import "./secret.css";

/** Wraps a call that makes a secret. No idempotency key covers one, so a blind retry could make a second. */
export async function makingSecret<Made>(call: Promise<Made>): Promise<Made> {
  try {
    return await call;
  } catch (caught) {
    if (!asFailure(caught).isOutage) throw caught;
    throw new Objection(undefined, "orderd did not confirm this, and may have done it. Check before you try again.");
  }
}

interface SecretProps {
  title: string;
  secret: string;
  onClose: () => void;
  children: ComponentChildren;
}

/** Shows a secret, the one time that orderd gives it. */
export function SecretDialog({ title, secret, onClose, children }: SecretProps) {
  return (
    <Dialog title={title} onClose={onClose} insistent>
      <div class="form">
        <p>{children}</p>
        <div class="secret">
          <code>{secret}</code>
          <CopyButton text={secret} what="the secret" />
        </div>
        <Notice tone="warning">Copy it now. It cannot be shown again.</Notice>
        <footer>
          <button type="button" class="primary" onClick={onClose}>
            Done
          </button>
        </footer>
      </div>
    </Dialog>
  );
}
