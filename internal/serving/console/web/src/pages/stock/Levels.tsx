import type { Once } from "../../api/client";
import type { Location, Schemas } from "../../api/types";
import { number } from "../../format/text";
import { Action } from "../../ui/Dialog";
import { Card } from "../../ui/layout";
import { Badge } from "../../ui/states";
import { Table } from "../../ui/Table";
import { toast } from "../../ui/toast";
import type { Values } from "../../ui/values";
import { type ChangeProps, removeAsShown } from "./change";

type Level = Schemas["Level"];

export function Levels({ item, reload, locations }: ChangeProps & { locations: Location[] }) {
  if (!item.tracked || item.levels.length === 0) return null;
  const notSelling = new Set(locations.filter(({ sells }) => !sells).map(({ id }) => id));
  const name = (level: Level) => (
    <>
      {level.location} {notSelling.has(level.location) && <Badge>Does not sell</Badge>}
    </>
  );
  return (
    <Card title="By location">
      <Table
        rows={item.levels}
        rowKey={({ location }) => location}
        columns={[
          { title: "Location", cell: name },
          { title: "On hand", cell: (level) => number(level.on_hand), right: true },
          { title: "Held", cell: (level) => number(level.reserved), right: true },
          { title: "Free", cell: (level) => number(level.available), right: true },
          { title: "", cell: (level) => <RemoveLevel item={item} reload={reload} level={level} />, right: true },
        ]}
      />
    </Card>
  );
}

/** Only an empty level is offered for removal: units should leave by a count or a transfer, with a reason. */
function RemoveLevel({ item, reload, level: { location, on_hand, reserved } }: ChangeProps & { level: Level }) {
  if (item.levels.length === 1 || on_hand > 0 || reserved > 0) return null;
  async function remove(_: Values, once: Once) {
    await removeAsShown(item, once, location);
    toast("Removed from the location");
  }
  return (
    <div class="actions">
      <Action label="Remove" title={`Remove it from ${location}?`} danger onSubmit={remove} onClose={reload}>
        <p>The item is no longer listed there.</p>
      </Action>
    </div>
  );
}
