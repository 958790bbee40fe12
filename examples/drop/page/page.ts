// page.js is made from page.ts by `make generate`, and committed so that the example runs without Node.

type Offer = { availability: string; line_open: boolean; available?: number; sale_starts_at?: string };
type Progress = { status: string; ahead?: number; expires_at?: string };
type Ticket = Progress & { id: string; token?: string };

const actions = ["join", "checkout", "pay", "leave"] as const;
type Action = (typeof actions)[number];

const { orderd = "", key = "", sku = "" } = document.body.dataset;
const unreachable = "The shop cannot be reached. Your place is kept.";
const refusals: Record<string, string> = {
  line_full: "The line is full.",
  not_on_sale: "The sale has ended.",
  order_expired: "Your time ran out.",
  no_cookie: "Allow cookies, and load the page again.",
};

let offer: Offer | undefined;
let ticket: Ticket | undefined;

/** Asks orderd itself, so a crowd that waits costs the shop's backend nothing. */
async function askOrderd<T>(path: string, query: Record<string, string>): Promise<T> {
  const url = `${orderd}/v1/public/${path}?${new URLSearchParams({ key, ...query })}`;
  const response = await fetch(url, { signal: AbortSignal.timeout(10_000) });
  if (!response.ok) throw new Error(`orderd answered ${response.status}`);
  return response.json();
}

/** Asks the shop's backend, which has the secret key. */
async function askShop(method: "GET" | "POST", path: string): Promise<void> {
  const response = await fetch(path, { method }).catch(() => undefined);
  if (response?.ok) {
    ticket = response.status === 204 ? undefined : await response.json();
    element("trouble").textContent = "";
  } else {
    const code = (await response?.text())?.trim() ?? "";
    element("trouble").textContent = refusals[code] ?? "That did not work. Please try again.";
  }
  render();
}

async function refresh(): Promise<void> {
  offer = (await askOrderd<{ items: Offer[] }>("availability", { sku })).items[0];
  const asked = ticket;
  if (asked?.status === "waiting" && asked.token) {
    const progress = await askOrderd<Progress>(`orders/${asked.id}`, { token: asked.token });
    // The visitor may have left the line meanwhile.
    if (ticket === asked) ticket = { id: asked.id, token: asked.token, ...progress };
  } else if (asked?.expires_at && secondsUntil(asked.expires_at) === 0) {
    await askShop("GET", "/order");
  }
}

/** Pauses for a random time, so that a crowd does not ask in step, and for longer while orderd does not answer. */
async function watch(): Promise<void> {
  const answered = await refresh().then(
    () => true,
    () => false,
  );
  render();
  if (!answered) element("offer").textContent = unreachable;
  setTimeout(watch, (answered ? 1000 : 5000) * (1 + Math.random() / 2));
}

function secondsUntil(time: string): number {
  return Math.max(0, Math.ceil((Date.parse(time) - Date.now()) / 1000));
}

function describeOffer({ availability, available, sale_starts_at }: Offer): string {
  if (sale_starts_at) return `Opens in ${secondsUntil(sale_starts_at)} s`;
  const words: Record<string, string> = {
    low: `Only ${available} left`,
    held: "All are in carts, and some may come back",
    sold_out: "Sold out",
    ended: "The sale has ended",
  };
  return words[availability] ?? "On sale";
}

function describeTicket({ status, ahead }: Ticket): [text: string, ...next: Action[]] {
  switch (status) {
    case "waiting":
      if (ahead === undefined) return ["You are in the draw. Joining earlier gives nobody a better place.", "leave"];
      return [ahead === 0 ? "You are next." : `${ahead > 100 ? "About " : ""}${ahead} ahead of you.`, "leave"];
    case "created":
      return ["It is your turn: one is held for you.", "checkout", "leave"];
    case "paying":
      return ["Take your time to pay.", "pay", "leave"];
    case "expired":
      return ["Your time ran out.", "join"];
    case "cancelled":
      return ["You have left the line.", "join"];
    default:
      return ["It is yours. Thank you!"];
  }
}

function render(): void {
  const [text, ...next] = ticket ? describeTicket(ticket) : ["", "join"];
  const heldUntil = ticket?.status === "waiting" ? undefined : ticket?.expires_at;
  element("offer").textContent = offer ? describeOffer(offer) : "";
  element("clock").textContent = heldUntil ? `Held for ${secondsUntil(heldUntil)} s more` : "";
  // A screen reader would read the same text out again.
  if (element("order").textContent !== text) element("order").textContent = text;
  for (const action of actions) {
    element(action).hidden = !next.includes(action) || (action === "join" && !offer?.line_open);
  }
}

function element(id: string): HTMLElement {
  return document.getElementById(id) as HTMLElement;
}

for (const action of actions) {
  element(action).addEventListener("click", () => askShop("POST", `/${action}`));
}
await askShop("GET", "/order");
await watch();
