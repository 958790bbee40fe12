import {
  DefaultOrderSellerStrategy,
  LanguageCode,
  PluginCommonModule,
  type RuntimeVendureConfig,
  VendurePlugin,
} from "@vendure/core";
import { Availability } from "./availability";
import { Carts } from "./carts";
import { Changes } from "./changes";
import { ChannelLocations } from "./channel-locations";
import { Checkout } from "./checkout";
import { Drain } from "./drain";
import { EarlierUnits } from "./earlier-units";
import { OrderdLink, OrderdTask } from "./entities";
import { Feed } from "./feed";
import { FirstSync } from "./first-sync";
import { Guards } from "./guards";
import { checked, type OrderdOptions } from "./options";
import { OrderSync } from "./order-sync";
import { Orderd } from "./orderd";
import { Outbox } from "./outbox";
import { PlacedOrders } from "./placed-orders";
import { holdTheUnits, keepArrivedParcels, nameTheCart } from "./processes";
import { AvailabilityResolver, shopSchema } from "./shop-api";
import { StockCopy } from "./stock-copy";
import { OrderdStockStrategy } from "./stock-strategy";
import { StockWriter } from "./stock-writer";
import { Worker } from "./worker";

let options: OrderdOptions | undefined;

/** Lets orderd own the shop's stock, and hold it before any charge. */
@VendurePlugin({
  compatibility: "^3.7.3",
  imports: [PluginCommonModule],
  entities: [OrderdLink, OrderdTask],
  providers: [
    { provide: Orderd, useFactory: () => new Orderd(checked(options)) },
    Availability,
    Carts,
    Changes,
    ChannelLocations,
    Checkout,
    Drain,
    EarlierUnits,
    Feed,
    FirstSync,
    Guards,
    OrderSync,
    Outbox,
    PlacedOrders,
    StockCopy,
    StockWriter,
    Worker,
  ],
  shopApiExtensions: { schema: shopSchema, resolvers: [AvailabilityResolver] },
  configuration: configure,
})
// biome-ignore lint/complexity/noStaticOnlyClass: Vendure takes a plugin as a class.
export class OrderdPlugin {
  static init(given: OrderdOptions): typeof OrderdPlugin {
    options = checked(given);
    return OrderdPlugin;
  }
}

/** Vendure runs this again on the same configuration, as when it migrates and then starts. */
function configure(config: RuntimeVendureConfig): RuntimeVendureConfig {
  refuseUnsupported(config);
  const { orderOptions, shippingOptions, catalogOptions, customFields } = config;
  const others = orderOptions.process.filter((process) => process !== nameTheCart && process !== holdTheUnits);
  orderOptions.process = [nameTheCart, ...others, holdTheUnits];
  shippingOptions.process = [...new Set([keepArrivedParcels, ...shippingOptions.process])];
  catalogOptions.stockLocationStrategy = new OrderdStockStrategy();
  customFields.Order = [
    ...customFields.Order.filter(({ name }) => name !== "orderdProblem"),
    {
      name: "orderdProblem",
      type: "text",
      label: [{ languageCode: LanguageCode.en, value: "Stock problem" }],
      public: false,
      readonly: true,
    },
  ];
  return config;
}

function refuseUnsupported({ dbConnectionOptions, orderOptions }: RuntimeVendureConfig): void {
  if (/sqlite|sqljs/.test(dbConnectionOptions.type)) {
    throw new Error("OrderdPlugin locks rows, which SQLite cannot do: run Vendure on PostgreSQL");
  }
  const sellers = orderOptions.orderSellerStrategy;
  if (sellers.splitOrder && !(sellers instanceof DefaultOrderSellerStrategy)) {
    throw new Error("OrderdPlugin cannot follow orders that are split between sellers: remove orderSellerStrategy");
  }
}
