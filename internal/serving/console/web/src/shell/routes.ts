import {
  Activity,
  Boxes,
  Building2,
  FileSpreadsheet,
  LayoutDashboard,
  type LucideIcon,
  MapPin,
  ReceiptText,
  Webhook,
} from "lucide-preact";
import type { FunctionComponent } from "preact";
import { useEffect } from "preact/hooks";
import { useLocation } from "preact-iso/router";
import { Events } from "../pages/events/Events";
import { Files } from "../pages/files/Files";
import { OrderList } from "../pages/orders/OrderList";
import { OrderPage } from "../pages/orders/OrderPage";
import { Overview } from "../pages/overview/Overview";
import { SalePage } from "../pages/sale/SalePage";
import { ItemPage } from "../pages/stock/ItemPage";
import { Locations } from "../pages/stock/Locations";
import { StockList } from "../pages/stock/StockList";
import { TenantPage } from "../pages/tenants/TenantPage";
import { Tenants } from "../pages/tenants/Tenants";
import { Webhooks } from "../pages/webhooks/Webhooks";
import { type Session, useSession } from "./session";

export interface View {
  /** A component reads the `:parts` of its path with useRoute. */
  path: string;
  component: FunctionComponent;
  menu?: { title: string; icon: LucideIcon };
}

/** What a tenant's key sees. */
const shopViews: View[] = [
  { path: "/console", component: Overview, menu: { title: "Overview", icon: LayoutDashboard } },
  { path: "/console/orders", component: OrderList, menu: { title: "Orders", icon: ReceiptText } },
  { path: "/console/orders/:id", component: OrderPage },
  { path: "/console/stock", component: StockList, menu: { title: "Stock", icon: Boxes } },
  { path: "/console/stock/:sku", component: ItemPage },
  { path: "/console/stock/:sku/sale", component: SalePage },
  { path: "/console/locations", component: Locations, menu: { title: "Locations", icon: MapPin } },
  { path: "/console/files", component: Files, menu: { title: "Files", icon: FileSpreadsheet } },
  { path: "/console/events", component: Events, menu: { title: "Events", icon: Activity } },
  { path: "/console/webhooks", component: Webhooks, menu: { title: "Webhooks", icon: Webhook } },
];

/** What an admin key sees. */
const adminViews: View[] = [
  { path: "/console/tenants", component: Tenants, menu: { title: "Tenants", icon: Building2 } },
  { path: "/console/tenants/:tenant", component: TenantPage },
];

/** The views of the other kind of key lead to the start, since one may be left in the address when the key changes. */
export function viewsFor({ admin }: Session): View[] {
  const [own, others] = admin ? [adminViews, shopViews] : [shopViews, adminViews];
  return [...own, ...others.map(({ path }) => ({ path, component: ToStart }))];
}

function ToStart() {
  const { route } = useLocation();
  const start = useSession().admin ? "/console/tenants" : "/console";
  useEffect(() => route(start, true), []);
  return null;
}
