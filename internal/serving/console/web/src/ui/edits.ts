import { Objection } from "./objection";
import { toast } from "./toast";
import { isSame } from "./useLoad";

export const nothingChanged = "Nothing changed";

/** Objects if one of the named settings is no longer what the dialog showed. */
export function checkUnchanged<Settings>(shown: Settings, now: Settings, names: (keyof Settings & string)[]) {
  const changed = names.find((name) => !isSame(shown[name], now[name]));
  if (changed) throw new Objection(changed, "This has changed since you opened it. Close this and look at it again.");
}

interface Edit<Settings> {
  shown: Settings;
  typed: Settings;
  readAgain: () => Promise<Settings>;
  /** `now` is what the edits go on top of. */
  save: (edits: Partial<Settings>, now: Settings) => Promise<unknown>;
}

/** Saves only what the user edited, and only if nobody else has edited the same setting meanwhile. */
export async function saveEdits<Settings extends object>({ shown, typed, readAgain, save }: Edit<Settings>) {
  const names = Object.keys(typed) as (keyof Settings & string)[];
  const edited = names.filter((name) => !isSame(shown[name], typed[name]));
  if (edited.length === 0) return toast(nothingChanged);
  const now = await readAgain();
  checkUnchanged(shown, now, edited);
  await save(Object.fromEntries(edited.map((name) => [name, typed[name]])) as Partial<Settings>, now);
  toast("Saved");
}
