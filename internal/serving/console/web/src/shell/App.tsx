import { useLayoutEffect, useState } from "preact/hooks";
import { LocationProvider } from "preact-iso/router";
import { keyWatch } from "../api/client";
import { forgetKey, storedKey } from "../api/key";
import { second } from "../format/time";
import { Failed, Loading } from "../ui/states";
import { useLoad } from "../ui/useLoad";
import { Shell } from "./Shell";
import { SignIn } from "./SignIn";
import { identify, SessionContext } from "./session";

export function App() {
  const [key, setKey] = useState(storedKey);
  const [refused, setRefused] = useState(false);
  // Asking again and again shows an outage or a revocation on every page, also one that loads nothing.
  const session = useLoad(() => identify(key), [key], 3 * second);

  function signIn() {
    setRefused(false);
    setKey(storedKey());
    session.reload();
  }

  function signOut() {
    forgetKey();
    setKey(null);
    session.reload(); // There may have been no key, if orderd has only now begun to ask for one.
  }

  // A key that was kept from an earlier visit may be refused too.
  useLayoutEffect(() => {
    if (!key) return;
    function end() {
      setRefused(storedKey() !== null);
      signOut();
    }
    keyWatch.addEventListener("refused", end, { once: true });
    return () => keyWatch.removeEventListener("refused", end);
  }, [key]);

  const { data: known, failure } = session;
  if (known === undefined) return failure ? <Failed failure={failure} /> : <Loading />;
  if (known === null) return <SignIn refused={refused} onSignIn={signIn} />;
  return (
    <LocationProvider scope="/console">
      <SessionContext.Provider value={known}>
        <Shell outage={Boolean(failure)} onSignOut={key ? signOut : undefined} />
      </SessionContext.Provider>
    </LocationProvider>
  );
}
