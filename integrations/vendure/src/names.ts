import type { ID } from "@vendure/core";

/** How orderd names one kind of Vendure's records. The prefix tells them from those of a till or another shop front. */
class Naming {
  constructor(private readonly prefix: string) {}

  of(id: ID): string {
    return `${this.prefix}${id}`;
  }

  /** Returns Vendure's ID in a name, if the name is of this kind. */
  parse(name: string | undefined): string | undefined {
    return name?.startsWith(this.prefix) ? name.slice(this.prefix.length) : undefined;
  }
}

/** By ID, since a merchant can rename a variant's SKU, and give two variants the same. */
export const skus = new Naming("variant-");
export const locations = new Naming("location-");
export const customers = new Naming("customer-");
export const references = new Naming("vendure-");
export const parcels = new Naming("fulfillment-");
export const payments = new Naming("payment-");

export const logContext = "OrderdPlugin";
