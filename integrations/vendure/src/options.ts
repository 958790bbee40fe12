export interface OrderdOptions {
  /** Where orderd listens, such as `http://127.0.0.1:8080`. */
  url: string;
  /** An API key that may write. Leave it out only if orderd has no keys. */
  key?: string;
  /** How long a cart keeps its units after it reaches the checkout, or starts a payment. orderd's default is 900. */
  holdSeconds?: number;
}

const longestHoldSeconds = 30 * 24 * 60 * 60;

export function checked(options: OrderdOptions | undefined): OrderdOptions {
  if (!options || !URL.canParse(options.url) || !/^https?:\/\//.test(options.url)) {
    throw new Error('OrderdPlugin needs the address of orderd: use OrderdPlugin.init({ url: "http://host:8080" })');
  }
  const { username, password } = new URL(options.url);
  if (username || password) {
    throw new Error("OrderdPlugin's url must have no user or password: give an API key as key");
  }
  // A key read from a file ends in a newline, and fetch would quote a bad header in its error.
  const key = options.key?.trim();
  if (key && !/^[!-~]+$/.test(key)) {
    throw new Error("OrderdPlugin's key has characters that no API key has: copy it again");
  }
  const seconds = options.holdSeconds;
  if (seconds !== undefined && !(Number.isInteger(seconds) && seconds >= 1 && seconds <= longestHoldSeconds)) {
    throw new Error(`OrderdPlugin's holdSeconds must be a whole number from 1 to ${longestHoldSeconds}`);
  }
  return { ...options, key };
}
