import { Parent, ResolveField, Resolver } from "@nestjs/graphql";
import { Ctx, type ProductVariant, RequestContext } from "@vendure/core";
import { parse } from "graphql";
import { Availability } from "./availability";

export const shopSchema = parse(`
  extend type ProductVariant {
    "available, low, backorder, held, sold_out, upcoming or ended. It is null while orderd cannot say."
    availability: String
  }
`);

@Resolver("ProductVariant")
export class AvailabilityResolver {
  constructor(private readonly stock: Availability) {}

  @ResolveField()
  async availability(@Ctx() ctx: RequestContext, @Parent() variant: ProductVariant): Promise<string | undefined> {
    return (await this.stock.of(ctx, variant.id))?.word;
  }
}
