export type { OrderdOptions } from "./options";
export { OrderdPlugin } from "./plugin";
