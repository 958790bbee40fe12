import { BookOpen, LogOut } from "lucide-preact";
import { useRef } from "preact/hooks";
import { Route, Router, useLocation } from "preact-iso/router";
import { Page } from "../ui/layout";
import { Badge, Empty, OutOfDate } from "../ui/states";
import { Toasts } from "../ui/toast";
import { type View, viewsFor } from "./routes";
import { Safeguard } from "./Safeguard";
import { useSession } from "./session";

export function Shell({ outage, onSignOut }: { outage: boolean; onSignOut?: () => void }) {
  const session = useSession();
  const views = viewsFor(session);
  const main = useRef<HTMLElement>(null);
  const focusMain = () => main.current?.focus({ preventScroll: true });

  return (
    <div class="shell">
      <button type="button" class="skip" onClick={focusMain}>
        Skip to the content
      </button>
      <aside class="sidebar">
        <a class="brand" href="/console/">
          <img src="/console/icon.svg" alt="" width={26} height={26} />
          orderd
        </a>
        <Menu views={views} />
        <Account onSignOut={onSignOut} />
      </aside>
      <main ref={main} tabIndex={-1}>
        {outage && <OutOfDate />}
        <Safeguard>
          <Router onRouteChange={focusMain}>
            {views.map(({ path, component }) => (
              <Route key={path} path={path} component={component} />
            ))}
            <Route default component={NoSuchPage} />
          </Router>
        </Safeguard>
      </main>
      <Toasts />
    </div>
  );
}

function Menu({ views }: { views: View[] }) {
  const { path: here } = useLocation();
  const isCurrent = (path: string) => here === path || (path !== "/console" && here.startsWith(`${path}/`));
  return (
    <nav aria-label="Main">
      {views.map(
        ({ path, menu }) =>
          menu && (
            <a key={path} href={path} aria-current={isCurrent(path) ? "page" : undefined}>
              <menu.icon size={18} />
              {menu.title}
            </a>
          ),
      )}
    </nav>
  );
}

function Account({ onSignOut }: { onSignOut?: () => void }) {
  const { tenant, keyName, readOnly } = useSession();
  return (
    <div class="account">
      <div class="who">
        {tenant && (
          <span>
            <span class="muted wide-only">Tenant </span>
            <strong>{tenant}</strong>
          </span>
        )}
        {keyName && <span class="muted wide-only">{keyName}</span>}
        {readOnly && <Badge>Read-only</Badge>}
      </div>
      <a class="button wide-only" href="/docs">
        <BookOpen size={15} />
        API reference
      </a>
      {onSignOut && (
        <button type="button" onClick={onSignOut}>
          <LogOut size={15} />
          Sign out
        </button>
      )}
    </div>
  );
}

function NoSuchPage() {
  return (
    <Page title="Not found">
      <Empty title="There is no such page">
        <a href="/console/">Go to the start</a>
      </Empty>
    </Page>
  );
}
