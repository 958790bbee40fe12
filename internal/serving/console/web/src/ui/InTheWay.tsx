import type { Item, Page } from "../api/types";
import { ItemLink } from "./links";
import { Notice } from "./states";
import { useLoad } from "./useLoad";

interface InTheWayProps {
  read: (signal: AbortSignal) => Promise<Page<Item>>;
  /** What the items do, such as "Listed there". */
  label: string;
}

/** Names the items for which a removal would be refused. */
export function InTheWay({ read, label }: InTheWayProps) {
  const page = useLoad(read, []).data;
  if (!page?.items.length) return null;
  return (
    <Notice tone="warning">
      {label}:{" "}
      {page.items.map(({ sku }, index) => (
        <span key={sku}>
          {index > 0 && ", "}
          <ItemLink sku={sku} />
        </span>
      ))}
      {page.next_cursor ? " and perhaps more." : "."}
    </Notice>
  );
}
