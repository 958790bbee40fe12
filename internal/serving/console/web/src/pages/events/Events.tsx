import { Activity, Braces, Pause, Play } from "lucide-preact";
import { useState } from "preact/hooks";
import { api, result } from "../../api/client";
import type { FeedEvent } from "../../api/types";
import { count, number } from "../../format/text";
import { changesOf } from "../../ui/changes";
import { Dialog } from "../../ui/Dialog";
import { Deltas, eventTitle } from "../../ui/events";
import { Card, Page } from "../../ui/layout";
import { ItemLink, OrderLink } from "../../ui/links";
import { Badge, Empty, Loaded } from "../../ui/states";
import { type Column, Table } from "../../ui/Table";
import { Time } from "../../ui/Time";
import { useLoad } from "../../ui/useLoad";
import { useQuery } from "../../ui/useQuery";
import "./events.css";

// Asking for the newest each time costs the same however busy the shop is, where following the feed would fall behind.
const usual = { last: 100, refreshMs: 1000 };
const longer = { last: 1000, refreshMs: 5000 };

async function newestEvents(last: number, signal: AbortSignal): Promise<FeedEvent[]> {
  const { items } = await result(api.GET("/v1/events", { params: { query: { last, limit: last } }, signal }));
  return items.toReversed();
}

export function Events() {
  const [query, change] = useQuery();
  const { last, refreshMs } = query.more ? longer : usual;
  const feed = useLoad((signal) => newestEvents(last, signal), [last], refreshMs);
  const [frozen, setFrozen] = useState<FeedEvent[]>();

  function showMore() {
    setFrozen(undefined);
    change({ more: "yes" });
  }

  const actions = (
    <>
      <select
        aria-label="Kind of event"
        value={query.kind ?? ""}
        onChange={(event) => change({ kind: event.currentTarget.value })}
      >
        <option value="">All events</option>
        <option value="order">Of orders</option>
        <option value="stock">Of stock</option>
      </select>
      <button type="button" onClick={() => setFrozen(frozen ? undefined : feed.data)}>
        {frozen ? <Play size={16} /> : <Pause size={16} />}
        {frozen ? "Go on" : "Pause"}
      </button>
    </>
  );
  const isLive = feed.data && !feed.failure;
  const state = frozen ? <Paused shown={frozen} live={feed.data} /> : isLive && <Badge tone="good">Live</Badge>;
  return (
    <Page title="Events" badges={state} actions={actions}>
      <Card>
        <Loaded of={feed}>
          {(live) => {
            const events = frozen ?? live;
            const hasMore = !query.more && events.length === last;
            return <Listing events={events} kind={query.kind} onMore={hasMore ? showMore : undefined} />;
          }}
        </Loaded>
      </Card>
    </Page>
  );
}

function Paused({ shown, live = shown }: { shown: FeedEvent[]; live?: FeedEvent[] }) {
  const seen = new Set(shown.map(({ id }) => id));
  const fresh = live.filter(({ id }) => !seen.has(id)).length;
  if (fresh === 0) return <Badge>Paused</Badge>;
  const mayBeMore = fresh === live.length && shown.length > 0;
  return <Badge>{`Paused, ${number(fresh)}${mayBeMore ? "+" : ""} new`}</Badge>;
}

function Listing({ events, kind, onMore }: { events: FeedEvent[]; kind?: string; onMore?: () => void }) {
  const [opened, setOpened] = useState<FeedEvent>();
  if (events.length === 0) {
    return (
      <Empty icon={Activity} title="Nothing has happened yet">
        Every change to an order or to stock appears here as it happens.
      </Empty>
    );
  }

  const details: Column<FeedEvent> = {
    title: "",
    right: true,
    wideOnly: true,
    cell: (event) => (
      <button
        type="button"
        class="icon"
        aria-label="Show as JSON"
        title="Show as JSON"
        onClick={() => setOpened(event)}
      >
        <Braces size={15} />
      </button>
    ),
  };
  const shown = events.filter(({ type }) => !kind || type.startsWith(`${kind}.`));
  const last = events.some(({ actor }) => actor) ? [key, details] : [details];
  return (
    <div class="events">
      {shown.length > 0 ? (
        <Table columns={[...columns, ...last]} rows={shown} rowKey={({ id }) => id} />
      ) : (
        <Empty title="None of this kind lately" />
      )}
      <footer class="pager">
        <span class="muted">
          {kind ? `${number(shown.length)} of the` : "The"} last {count(events.length, "event")}, newest first.
        </span>
        {onMore && (
          <button type="button" onClick={onMore}>
            Show more
          </button>
        )}
      </footer>
      {opened && <Source of={opened} onClose={() => setOpened(undefined)} />}
    </div>
  );
}

const columns: Column<FeedEvent>[] = [
  { title: "Time", cell: ({ at }) => <Time at={at} /> },
  {
    title: "Event",
    cell: (event) => (
      <>
        <strong title={event.type}>{eventTitle(event.type)}</strong> {event.sku && <ItemLink sku={event.sku} />}
        {event.order_id && <OrderLink id={event.order_id} reference={event.external_ref} />}
        <div class="muted">{[event.ref, event.reason].filter(Boolean).join(" · ")}</div>
        {event.terms && <div class="muted">{changesOf(event).join(" · ")}</div>}
        <div class="narrow-only">
          <Deltas of={event} />
        </div>
      </>
    ),
  },
  { title: "Stock", wideOnly: true, cell: (event) => <Deltas of={event} /> },
  { title: "Customer", wideOnly: true, cell: (event) => event.customer_id },
];

const key: Column<FeedEvent> = {
  title: "Key",
  wideOnly: true,
  cell: ({ actor }) => <span class="muted">{actor?.name || actor?.id}</span>,
};

function Source({ of, onClose }: { of: FeedEvent; onClose: () => void }) {
  return (
    <Dialog title={of.type} onClose={onClose}>
      <div class="form">
        <pre>{JSON.stringify(of, null, 2)}</pre>
        <footer>
          <button type="button" onClick={onClose}>
            Close
          </button>
        </footer>
      </div>
    </Dialog>
  );
}
