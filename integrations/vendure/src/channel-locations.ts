import { Injectable } from "@nestjs/common";
import { type ID, type RequestContext, StockLocation, TransactionalConnection } from "@vendure/core";
import { locations } from "./names";

@Injectable()
export class ChannelLocations {
  constructor(private readonly connection: TransactionalConnection) {}

  /**
   * Returns the locations that all the channels sell from, or nothing if that is every location.
   * An order names none where it can, since one that does is never backordered.
   */
  async of(ctx: RequestContext, channelIds: ID[]): Promise<string[] | undefined> {
    const all = await this.connection
      .getRepository(ctx, StockLocation)
      .find({ relations: { channels: true }, order: { createdAt: "ASC" } });
    const shared = all.filter(({ channels }) => channelIds.every((id) => channels.some((own) => own.id === id)));
    return shared.length === all.length ? undefined : shared.map(({ id }) => locations.of(id));
  }
}
