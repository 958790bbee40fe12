import { Building2 } from "lucide-preact";
import { api, result } from "../../api/client";
import type { Schemas } from "../../api/types";
import { capitalized, number } from "../../format/text";
import { TextField } from "../../ui/fields";
import { Card, Page } from "../../ui/layout";
import { Paged, usePages } from "../../ui/paging";
import { Badge, Empty } from "../../ui/states";
import { type Column, Table } from "../../ui/Table";
import { Time } from "../../ui/Time";
import { NewKey } from "./NewKey";

// A deletion ends by itself.
const refreshMs = 3000;

const columns: Column<Schemas["TenantSummary"]>[] = [
  {
    title: "Tenant",
    cell: ({ tenant, status }) => (
      <>
        <a class="row-link" href={`/console/tenants/${encodeURIComponent(tenant)}`}>
          {tenant}
        </a>{" "}
        <TenantBadge status={status} />
      </>
    ),
  },
  { title: "Events", right: true, cell: ({ events }) => number(events) },
  {
    title: "Last activity",
    right: true,
    cell: ({ last_activity: at }) => (at ? <Time at={at} /> : <span class="muted">None</span>),
  },
];

export function Tenants() {
  const tenants = usePages(
    (cursor, signal) => result(api.GET("/admin/v1/tenants", { params: { query: { cursor, limit: 50 } }, signal })),
    [],
    "cursor",
    refreshMs,
  );
  const add = (
    <NewKey label="New tenant" onClose={tenants.reload}>
      <TextField name="tenant" label="Tenant" hint="Letters, digits, dots, dashes or underscores." />
    </NewKey>
  );
  const none = (
    <Empty icon={Building2} title="No tenants yet">
      A tenant is one shop, with its own orders, stock and keys.
    </Empty>
  );
  return (
    <Page title="Tenants" actions={add}>
      <Card>
        <Paged of={tenants} empty={none}>
          {(rows) => <Table columns={columns} rows={rows} rowKey={({ tenant }) => tenant} />}
        </Paged>
      </Card>
    </Page>
  );
}

export function TenantBadge({ status }: { status: string }) {
  return status === "active" ? null : <Badge tone="warning">{capitalized(status)}</Badge>;
}
