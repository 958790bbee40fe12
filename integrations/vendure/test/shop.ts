// The shop that the tests in test/vendure run. It has the plugin if ORDERD_URL is set.
// ROLE makes it only a "server" or only a "worker".
import type { IncomingMessage, ServerResponse } from "node:http";
import type { INestApplication } from "@nestjs/common";
import {
  bootstrap,
  bootstrapWorker,
  DefaultJobQueuePlugin,
  DefaultLogger,
  isGraphQlErrorResult,
  JobQueueService,
  LanguageCode,
  LogLevel,
  OrderService,
  PaymentMethodHandler,
  Populator,
  RequestContextService,
  runMigrations,
  TransactionalConnection,
  type VendureConfig,
} from "@vendure/core";
import { OrderdPlugin } from "vendure-plugin-orderd";

const { ROLE, PORT, DATABASE_URL, PROVIDER_URL, ORDERD_URL, ORDERD_KEY } = process.env;

let app: INestApplication;

const card = new PaymentMethodHandler({
  code: "card",
  description: [{ languageCode: LanguageCode.en, value: "Charges at the test's provider" }],
  args: {},
  async createPayment(ctx, order, amount) {
    if (ctx.apiType === "shop") {
      const response = await fetch(`${PROVIDER_URL}/${order.code}`, { method: "POST" });
      if (!response.ok) {
        throw new Error("the provider's answer was lost");
      }
    }
    return { amount, state: "Settled" };
  },
  settlePayment: () => ({ success: true }),
  createRefund: () => ({ state: "Settled" }),
});

/** Records a charge that was made elsewhere, by the steps that the webhook of Vendure's Stripe plugin takes. */
async function recordCharge(code: string): Promise<void> {
  const orders = app.get(OrderService);
  const outer = await app.get(RequestContextService).create({ apiType: "admin" });
  await app.get(TransactionalConnection).withTransaction(outer, async (ctx) => {
    const order = await orders.findOneByCode(ctx, code);
    if (!order) {
      throw new Error(`no order ${code}`);
    }
    if (order.state !== "ArrangingPayment") {
      await orders.transitionToState(ctx, order.id, "ArrangingPayment");
    }
    const result = await orders.addPaymentToOrder(ctx, order.id, { method: "card", metadata: {} });
    if (isGraphQlErrorResult(result)) {
      throw new Error(result.message);
    }
  });
}

function webhook(request: IncomingMessage, response: ServerResponse): void {
  recordCharge(String(request.headers["order-code"])).then(
    () => response.end(),
    (error: Error) => response.writeHead(500).end(error.message),
  );
}

const config: VendureConfig = {
  apiOptions: { hostname: "127.0.0.1", port: Number(PORT), middleware: [{ route: "webhook", handler: webhook }] },
  authOptions: { tokenMethod: "bearer", requireVerification: false },
  dbConnectionOptions: { type: "postgres", url: DATABASE_URL, synchronize: true },
  paymentOptions: { paymentMethodHandlers: [card] },
  logger: new DefaultLogger({ level: LogLevel.Error }),
  plugins: [DefaultJobQueuePlugin, ...(ORDERD_URL ? [OrderdPlugin.init({ url: ORDERD_URL, key: ORDERD_KEY })] : [])],
};

async function work(): Promise<void> {
  await (await bootstrapWorker(config)).startJobQueue();
}

async function serve(): Promise<void> {
  // As in Vendure's starter, which runs each plugin's configuration a second time.
  await runMigrations(config);
  app = await bootstrap(config);
  if (!ORDERD_URL) {
    await app.get(Populator).populateInitialData({
      defaultLanguage: LanguageCode.en,
      defaultZone: "Europe",
      countries: [{ name: "Ireland", code: "IE", zone: "Europe" }],
      taxRates: [{ name: "Standard", percentage: 23 }],
      shippingMethods: [{ name: "Post", price: 500 }],
      paymentMethods: [{ name: "card", handler: { code: "card", arguments: [] } }],
      collections: [],
    });
  }
  if (ROLE !== "server") {
    await app.get(JobQueueService).start();
  }
}

void (ROLE === "worker" ? work() : serve()).then(() => console.log("the shop is open"));
