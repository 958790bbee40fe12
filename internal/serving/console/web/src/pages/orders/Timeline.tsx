import { api, result } from "../../api/client";
import type { FeedEvent, Order } from "../../api/types";
import { changesOf } from "../../ui/changes";
import { eventTitle } from "../../ui/events";
import { Card } from "../../ui/layout";
import { Paged, usePages } from "../../ui/paging";
import { Empty } from "../../ui/states";
import { Time } from "../../ui/Time";
import { useReloadOn } from "../../ui/useLoad";

export function Timeline({ order: { id, version, currency } }: { order: Order }) {
  const pages = usePages(
    (cursor, signal) =>
      result(api.GET("/v1/orders/{id}/events", { params: { path: { id }, query: { cursor } }, signal })),
    [id],
  );
  useReloadOn(version, pages);
  return (
    <Card title="Timeline">
      <Paged of={pages} empty={<Empty title="Its events are no longer kept" />}>
        {(events) => (
          <ol class="timeline">
            {events.map((event) => (
              <Entry key={event.id} event={event} currency={currency} />
            ))}
          </ol>
        )}
      </Paged>
    </Card>
  );
}

function Entry({ event, currency }: { event: FeedEvent; currency?: string }) {
  const { type, at, ref, reason, actor } = event;
  const details = [ref, reason, actor && `by ${actor.name || actor.id}`].filter(Boolean);
  return (
    <li>
      <strong>{eventTitle(type)}</strong>
      <Time at={at} />
      {changesOf(event, currency).map((change) => (
        <p key={change}>{change}</p>
      ))}
      {details.length > 0 && <p>{details.join(" · ")}</p>}
    </li>
  );
}
