import { api, type Once, result } from "../../api/client";
import type { Location } from "../../api/types";
import { number } from "../../format/text";
import { Action } from "../../ui/Dialog";
import { saveEdits } from "../../ui/edits";
import { CheckField, TextField } from "../../ui/fields";
import { InTheWay } from "../../ui/InTheWay";
import { readLocations, useLocations } from "../../ui/LocationField";
import { Card, Page } from "../../ui/layout";
import { stockHref } from "../../ui/links";
import { Objection } from "../../ui/objection";
import { Badge, Loaded } from "../../ui/states";
import { type Column, Table } from "../../ui/Table";
import { toast } from "../../ui/toast";
import type { Values } from "../../ui/values";

export function Locations() {
  const load = useLocations();
  const actions = (location: Location) => (
    <div class="actions">
      <Remove location={location} reload={load.reload} />
      <Edit location={location} reload={load.reload} />
    </div>
  );
  const columns: Column<Location>[] = [
    { title: "Location", cell: ({ id }) => <a href={stockHref({ location: id })}>{id}</a> },
    { title: "Priority", cell: ({ priority }) => number(priority), wideOnly: true },
    { title: "Sells", cell: ({ sells }) => (sells ? <Badge tone="good">Yes</Badge> : <Badge>No</Badge>) },
    { title: "", cell: actions, right: true },
  ];
  return (
    <Page title="Locations" actions={<Add reload={load.reload} />}>
      <p class="muted">A new order goes to the first location that sells and has all of it, in this order.</p>
      <Card>
        <Loaded of={load}>{(locations) => <Table rows={locations} rowKey={({ id }) => id} columns={columns} />}</Loaded>
      </Card>
    </Page>
  );
}

interface RowProps {
  location: Location;
  reload: () => void;
}

const readLocation = async (id: string) => (await readLocations()).find((location) => location.id === id);

function Add({ reload }: { reload: () => void }) {
  async function add(values: Values, once: Once) {
    const id = values.pathSegment("location");
    if (await readLocation(id)) throw new Objection("location", "This location exists already.");
    await save(id, readSettings(values), once);
    toast("Location added");
  }
  return (
    <Action label="New location" submit="Add location" primary onSubmit={add} onClose={reload}>
      <TextField name="location" label="Name" placeholder="Such as warehouse" />
      <SettingsFields priority={0} sells />
    </Action>
  );
}

function Edit({ location, reload }: RowProps) {
  async function readAgain() {
    const now = await readLocation(location.id);
    if (!now) throw new Objection(undefined, "This location has been removed since you opened it.");
    return now;
  }
  const edit = (values: Values, once: Once) =>
    saveEdits<Settings>({
      shown: location,
      typed: readSettings(values),
      readAgain,
      save: (edits) => save(location.id, edits, once),
    });
  return (
    <Action label="Edit" title={location.id} submit="Save" onSubmit={edit} onClose={reload}>
      <SettingsFields {...location} />
    </Action>
  );
}

type Settings = Omit<Location, "id">;

function SettingsFields({ priority, sells }: Settings) {
  return (
    <>
      <TextField name="priority" label="Priority" initial={priority} hint="Orders go to lower numbers first." />
      <CheckField
        name="sells"
        label="Sell from here"
        initial={sells}
        hint="If not, it serves only the orders that name it."
      />
    </>
  );
}

const readSettings = (values: Values) => ({ priority: values.integer("priority", 0), sells: values.checked("sells") });

const save = (id: string, body: Partial<Settings>, header: Once) =>
  result(api.PUT("/v1/locations/{id}", { params: { path: { id }, header }, body }));

function Remove({ location: { id }, reload }: RowProps) {
  if (id === "default") return null;
  const readListed = (signal: AbortSignal) =>
    result(api.GET("/v1/stock", { params: { query: { location: id, limit: 10 } }, signal }));
  async function remove(_: Values, header: Once) {
    await result(api.DELETE("/v1/locations/{id}", { params: { path: { id }, header } }));
    toast("Location removed");
  }
  return (
    <Action label="Remove" title={`Remove ${id}?`} danger onSubmit={remove} onClose={reload}>
      <p>A location can be removed once no item is listed there.</p>
      <InTheWay label="Still listed there" read={readListed} />
    </Action>
  );
}
