import { useLocation } from "preact-iso/router";
import { withQuery } from "./links";

interface TabsProps {
  label: string;
  /** The parameter of the URL that the tabs set. */
  name: string;
  tabs: [value: string, label: string][];
}

/** One filter of a list, as links. The first lets all through. */
export function Tabs({ label, name, tabs }: TabsProps) {
  const { path, query } = useLocation();
  return (
    <nav class="tabs" aria-label={label}>
      {[["", "All"], ...tabs].map(([value, text]) => (
        <a
          key={value}
          href={withQuery(path, { ...query, cursor: undefined, [name]: value })}
          aria-current={value === (query[name] ?? "") || undefined}
        >
          {text}
        </a>
      ))}
    </nav>
  );
}
