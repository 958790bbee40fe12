import type { Order, Schemas } from "../../api/types";
import { money } from "../../format/money";
import { number } from "../../format/text";
import { Card } from "../../ui/layout";
import { ItemLink } from "../../ui/links";
import { Badge } from "../../ui/states";
import { Table } from "../../ui/Table";
import "./order.css";

export function Lines({ order }: { order: Order }) {
  const price = (minor: number) => money(minor, order.currency);
  return (
    <Card title="Lines">
      <Table
        rows={order.lines}
        columns={[
          { title: "SKU", cell: ({ sku }) => <ItemLink sku={sku} /> },
          { title: "Quantity", cell: ({ quantity }) => number(quantity), right: true },
          { title: "Unit price", cell: ({ unit_price = 0 }) => price(unit_price), right: true, wideOnly: true },
          { title: "Amount", cell: ({ quantity, unit_price = 0 }) => price(quantity * unit_price), right: true },
        ]}
      />
      {order.charges.map(({ name, amount }, index) => (
        <p key={index} class="order-total">
          <span>{name}</span>
          <span>{price(amount)}</span>
        </p>
      ))}
      <p class="order-total">
        <span>{order.currency ? "Total" : "Total (no currency)"}</span>
        <strong>{price(order.total)}</strong>
      </p>
    </Card>
  );
}

export function Allocations({ order }: { order: Order }) {
  if (order.allocations.length === 0) return null;
  return (
    <Card title="Stock held" note="What is set aside for this order now, components included.">
      <Table
        rows={order.allocations}
        columns={[
          { title: "SKU", cell: ({ sku }) => <ItemLink sku={sku} /> },
          { title: "Location", cell: (allocation) => <Where allocation={allocation} /> },
          { title: "Units", cell: ({ quantity }) => number(quantity), right: true },
        ]}
      />
    </Card>
  );
}

function Where({ allocation: { location, backordered } }: { allocation: Schemas["Allocation"] }) {
  return (
    <>
      {location} {backordered ? <Badge tone="warning">{number(backordered)} backordered</Badge> : null}
    </>
  );
}
