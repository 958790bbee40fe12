import { storeKey } from "../api/key";
import { Form } from "../ui/Form";
import { CheckField, TextField } from "../ui/fields";
import { Objection } from "../ui/objection";
import { Notice } from "../ui/states";
import type { Values } from "../ui/values";
import { identify } from "./session";

export function SignIn({ refused, onSignIn }: { refused: boolean; onSignIn: () => void }) {
  async function signIn(values: Values) {
    const key = values.text("key");
    const fitsHeader = /^[!-~]+$/.test(key);
    if (!fitsHeader || !(await identify(key))) {
      throw new Objection("key", "orderd does not know this key. It may be cut short, or revoked.");
    }
    storeKey(key, values.checked("stay"));
    onSignIn();
  }

  const hint = (
    <>
      Whoever runs orderd can make one with <code>orderd key new</code>.
    </>
  );
  return (
    <main class="sign-in">
      <img src="/console/icon.svg" alt="" width={40} height={40} />
      <h1>Sign in to orderd</h1>
      {refused && (
        <Notice tone="warning">You were signed out, because your key has been revoked or its shop deleted.</Notice>
      )}
      <div class="card padded">
        <Form submit="Sign in" onSubmit={signIn}>
          <TextField name="key" label="API key" type="password" hint={hint} autofocus />
          <CheckField name="stay" label="Stay signed in on this device" />
        </Form>
      </div>
    </main>
  );
}
