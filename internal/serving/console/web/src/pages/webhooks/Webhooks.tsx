import { Webhook as WebhookIcon } from "lucide-preact";
import { useState } from "preact/hooks";
import { api, result } from "../../api/client";
import type { Schemas } from "../../api/types";
import { capitalized, count, number, sentence } from "../../format/text";
import { Card, Facts, Page } from "../../ui/layout";
import { SecretDialog } from "../../ui/secret";
import { Badge, Empty, Loaded, Notice, type Tone } from "../../ui/states";
import { RelativeTime, Time } from "../../ui/Time";
import { useLoad } from "../../ui/useLoad";
import { AddWebhook, type Callbacks, WebhookActions } from "./actions";
import "./webhooks.css";

type Webhook = Schemas["Webhook"];

const refreshMs = 2000;

export function Webhooks() {
  const list = useLoad((signal) => result(api.GET("/v1/webhooks", { signal })), [], refreshMs);
  const [secret, setSecret] = useState<string>();
  const callbacks = { onClose: list.reload, onSecret: setSecret };

  const none = (
    <Card>
      <Empty icon={WebhookIcon} title="No webhooks yet">
        A webhook sends each event to a URL of yours: signed, in order, and again until it is received.
      </Empty>
    </Card>
  );
  return (
    <Page title="Webhooks" actions={<AddWebhook {...callbacks} />}>
      <Loaded of={list}>
        {({ items }) =>
          items.length === 0 ? none : items.map((hook) => <Endpoint key={hook.id} hook={hook} {...callbacks} />)
        }
      </Loaded>
      {secret && (
        <SecretDialog title="The webhook's secret" secret={secret} onClose={() => setSecret(undefined)}>
          The receiver checks each request's signature with this secret.
        </SecretDialog>
      )}
    </Page>
  );
}

const tones: Record<string, Tone> = { active: "good", failing: "bad" };

function Endpoint({ hook, ...callbacks }: { hook: Webhook } & Callbacks) {
  const { last_error: error, created_by: maker } = hook;
  const pastError = hook.status === "active" && error && (
    <>
      <Time at={error.at} />: {error.message}
    </>
  );
  const created = (
    <>
      <Time at={hook.created_at} /> {maker && `by ${maker.name || maker.id}`}
    </>
  );
  return (
    <section class="card" aria-label={hook.url}>
      <div class="padded stack webhook">
        <div class="heading">
          <h2>{hook.url}</h2>
          <Badge tone={tones[hook.status]}>{capitalized(hook.status)}</Badge>
        </div>
        <Trouble hook={hook} />
        <Facts
          of={[
            ["Events", hook.types.join(", ") || "All"],
            ["Batches", hook.batch ? `Up to ${number(hook.batch)} events` : undefined],
            ["Progress", hook.behind === 0 ? "Up to date" : `${count(hook.behind, "event")} behind`],
            ["Last delivery", hook.last_delivery_at ? <RelativeTime at={hook.last_delivery_at} /> : "None yet"],
            ["Last error", pastError],
            ["Created", created],
          ]}
        />
        <div class="actions">
          <WebhookActions hook={hook} {...callbacks} />
        </div>
      </div>
    </section>
  );
}

const whyDisabled: Record<string, string> = {
  request: "Someone disabled it.",
  gone: "The receiver answered that it is gone for good.",
  failing: "It failed for three days.",
  cursor_lost: "The events that it had yet to send are no longer kept.",
  restored: "It was restored from a backup, and a copy of a shop must not call the real receiver.",
  key_revoked: "The key that made it or set its URL was revoked. Check that the URL is yours.",
};

function Trouble({ hook }: { hook: Webhook }) {
  if (hook.status === "active") return null;
  const { last_error: error, failing_since: since, next_attempt_at: next, disabled_reason: reason } = hook;
  return (
    <Notice tone={reason === "request" ? "neutral" : "bad"}>
      {reason && <p>{whyDisabled[reason]} Nothing is sent until it is resumed.</p>}
      {error && (
        <p>
          <Time at={error.at} />: {sentence(error.message)}
        </p>
      )}
      {since && next && (
        <p>
          Failing since <Time at={since} />. The next try is at <Time at={next} />.
        </p>
      )}
    </Notice>
  );
}
