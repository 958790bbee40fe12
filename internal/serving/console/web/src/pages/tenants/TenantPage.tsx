import { KeyRound } from "lucide-preact";
import { useLocation, useRoute } from "preact-iso/router";
import { api, result } from "../../api/client";
import type { Schemas } from "../../api/types";
import { second } from "../../format/time";
import { Action } from "../../ui/Dialog";
import { CheckField, TextField } from "../../ui/fields";
import { Card, Page } from "../../ui/layout";
import { Objection } from "../../ui/objection";
import { Badge, Empty, Loaded } from "../../ui/states";
import { type Column, Table } from "../../ui/Table";
import { Time } from "../../ui/Time";
import { toast } from "../../ui/toast";
import { useLoad } from "../../ui/useLoad";
import type { Values } from "../../ui/values";
import { NewKey } from "./NewKey";
import { TenantBadge } from "./Tenants";

type Key = Schemas["Key"];

const list = { title: "Tenants", href: "/console/tenants" };

const columns: Column<Key>[] = [
  {
    title: "Name",
    cell: (key) => (
      <>
        {key.name ? <strong>{key.name}</strong> : <span class="muted">No name</span>}{" "}
        {key.public ? <Badge tone="info">Public</Badge> : key.read_only && <Badge>Read-only</Badge>}
        <div class="muted narrow-only">
          <code>{key.id}</code>
        </div>
      </>
    ),
  },
  { title: "ID", wideOnly: true, cell: ({ id }) => <code>{id}</code> },
  { title: "Created", wideOnly: true, cell: ({ created_at: at }) => at && <Time at={at} /> },
];

export function TenantPage() {
  const { tenant = "" } = useRoute().params;
  const load = useLoad((signal) => readTenant(tenant, signal), [tenant], 3 * second);
  const status = load.data?.status;

  const actions = (
    <>
      {status && status !== "deleting" && <DeleteTenant tenant={tenant} />}
      {status === "active" && <NewKey label="New key" tenant={tenant} onClose={load.reload} />}
    </>
  );
  const revoke: Column<Key> = { title: "", right: true, cell: (key) => <Revoke of={key} onClose={load.reload} /> };
  return (
    <Page title={tenant} parent={list} badges={status && <TenantBadge status={status} />} actions={actions}>
      <Loaded of={load}>
        {({ keys }) => (
          <Card title="Keys" note="To see this tenant's orders and stock, sign in with one of them.">
            {keys.length === 0 ? (
              <Empty icon={KeyRound} title="This tenant has no keys" />
            ) : (
              <Table columns={[...columns, revoke]} rows={keys} rowKey={({ id }) => id} />
            )}
          </Card>
        )}
      </Loaded>
    </Page>
  );
}

async function readTenant(tenant: string, signal: AbortSignal) {
  const options = { params: { path: { tenant } }, signal };
  const [{ status }, { items }] = await Promise.all([
    result(api.GET("/admin/v1/tenants/{tenant}", options)),
    result(api.GET("/admin/v1/tenants/{tenant}/keys", options)),
  ]);
  return { status, keys: items };
}

function Revoke({ of: { tenant, id, name, source }, onClose }: { of: Key; onClose: () => void }) {
  if (source === "file") return <span class="muted">In the keys file</span>;

  function revoke(values: Values) {
    const params = { path: { tenant, id }, query: { keep_webhooks: values.checked("keep_webhooks") } };
    return result(api.DELETE("/admin/v1/tenants/{tenant}/keys/{id}", { params }));
  }

  return (
    <div class="actions">
      <Action label="Revoke" title={`Revoke ${name || id}?`} danger onSubmit={revoke} onClose={onClose}>
        <p>Whoever uses this key is refused at once, and its webhooks are disabled. This cannot be undone.</p>
        <CheckField name="keep_webhooks" label="Keep its webhooks running" />
      </Action>
    </div>
  );
}

function DeleteTenant({ tenant }: { tenant: string }) {
  const { route } = useLocation();

  async function remove(values: Values) {
    if (values.text("confirmation") !== tenant) throw new Objection("confirmation", "This is not the tenant's name.");
    await result(api.DELETE("/admin/v1/tenants/{tenant}", { params: { path: { tenant } } }));
    toast(`${tenant} is being deleted`);
    route(list.href);
  }

  return (
    <Action label="Delete tenant" title={`Delete ${tenant}?`} danger onSubmit={remove}>
      <p>This revokes its keys, and erases all its orders, stock, events and webhooks. It cannot be undone.</p>
      <TextField name="confirmation" label="Type its name to confirm" />
    </Action>
  );
}
