import { api, result } from "../../api/client";
import { isRefusal } from "../../api/failure";
import type { Schemas } from "../../api/types";
import { sentence } from "../../format/text";
import { Action } from "../../ui/Dialog";
import { checkUnchanged, saveEdits } from "../../ui/edits";
import { NumberField, SelectField, TextField } from "../../ui/fields";
import { Objection } from "../../ui/objection";
import { makingSecret } from "../../ui/secret";
import type { Values } from "../../ui/values";

type Webhook = Schemas["Webhook"];
type Types = Schemas["WebhookChangeRequest"]["types"];

export interface Callbacks {
  onClose: () => void;
  onSecret: (secret?: string) => void;
}

function SettingsFields({ hook }: { hook?: Webhook }) {
  return (
    <>
      <TextField name="url" label="URL" type="url" initial={hook?.url} placeholder="https://" />
      <TextField
        name="types"
        label="Events"
        initial={hook?.types.join(", ")}
        hint="Such as order.paid, stock.* — or leave it blank for all."
      />
      <NumberField
        name="batch"
        label="Events to a request"
        initial={hook?.batch}
        hint="For a receiver that takes batches. Leave it blank to send them one by one."
      />
    </>
  );
}

const settingsOf = ({ url, types, batch = 0 }: Webhook) => ({ url, types: types as Types, batch });

const readAgain = ({ id }: Webhook) => result(api.GET("/v1/webhooks/{id}", { params: { path: { id } } }));

/** People know a webhook by its URL, so with another it is not the one that they mean. */
const checkURL = async (hook: Webhook) => checkUnchanged(hook, await readAgain(hook), ["url"]);

function settingsIn(values: Values) {
  // orderd refuses a type that it does not know.
  const types = (values.text("types").match(/[^\s,]+/g) ?? []) as Types;
  return { url: values.text("url"), types, batch: values.integer("batch", 0) };
}

/** The API names one entry of the list, and the form has one field for them all. */
function blameTypes(caught: unknown): never {
  if (isRefusal(caught, "invalid_request") && caught.message.startsWith("types[")) {
    const complaint = caught.message.replace(/^\S+ is (".*"), which/, "$1").replace(": send ", ": enter ");
    throw new Objection("types", sentence(complaint));
  }
  throw caught;
}

export function AddWebhook({ onClose, onSecret }: Callbacks) {
  async function add(values: Values) {
    const body = { ...settingsIn(values), cursor: values.text("cursor") };
    const made = await makingSecret(result(api.POST("/v1/webhooks", { body }))).catch(blameTypes);
    onSecret(made.secret);
  }
  const starts: [string, string][] = [
    ["latest", "The next event"],
    ["oldest", "The oldest event kept"],
  ];
  return (
    <Action label="Add webhook" submit="Add" primary onSubmit={add} onClose={onClose}>
      <SettingsFields />
      <SelectField name="cursor" label="Start with" options={starts} />
    </Action>
  );
}

export function WebhookActions({ hook, onClose, onSecret }: { hook: Webhook } & Callbacks) {
  const params = { path: { id: hook.id } };
  const change = (body: Schemas["WebhookChangeRequest"]) => result(api.PUT("/v1/webhooks/{id}", { params, body }));
  const edit = (values: Values) =>
    saveEdits({
      shown: settingsOf(hook),
      typed: settingsIn(values),
      readAgain: async () => settingsOf(await readAgain(hook)),
      save: (edits) => change(edits).catch(blameTypes),
    });
  const disable = () => checkURL(hook).then(() => change({ disabled: true }));
  const remove = () => checkURL(hook).then(() => result(api.DELETE("/v1/webhooks/{id}", { params })));

  async function rotate() {
    await checkURL(hook);
    const rotated = await makingSecret(result(api.POST("/v1/webhooks/{id}/rotate-secret", { params })));
    onSecret(rotated.secret);
  }

  return (
    <>
      {hook.status !== "active" && <Resume hook={hook} onClose={onClose} />}
      <Action label="Edit" title="Edit the webhook" submit="Save" onSubmit={edit} onClose={onClose}>
        <SettingsFields hook={hook} />
      </Action>
      <Action label="Rotate secret" onSubmit={rotate} onClose={onClose}>
        <p>You get a new secret. The old one also signs for a day, which gives the receiver time to change.</p>
      </Action>
      {!hook.disabled && (
        <Action label="Disable" onSubmit={disable} onClose={onClose}>
          <p>Nothing is sent to {hook.url} until you resume it. It keeps its place among the events.</p>
        </Action>
      )}
      <Action label="Delete" title="Delete the webhook?" danger onSubmit={remove} onClose={onClose}>
        <p>Nothing more is sent to {hook.url}, and its secret and its place are lost. This cannot be undone.</p>
      </Action>
    </>
  );
}

function Resume({ hook, onClose }: { hook: Webhook; onClose: () => void }) {
  async function resume(values: Values) {
    await checkURL(hook);
    const body = { cursor: values.optional("cursor") };
    await result(api.POST("/v1/webhooks/{id}/resume", { params: { path: { id: hook.id } }, body }));
  }
  const places: [string, string][] = [
    ["", "Where it stopped"],
    ["oldest", "The oldest event kept, sending all again"],
    ["latest", "The next event, skipping those it missed"],
  ];
  const open = hook.disabled_reason === "cursor_lost" ? places.slice(1) : places;
  return (
    <Action label="Resume" primary blame={{ cursor_expired: "cursor" }} onSubmit={resume} onClose={onClose}>
      <SelectField name="cursor" label="Go on from" options={open} hint="It tries again at once." />
    </Action>
  );
}
