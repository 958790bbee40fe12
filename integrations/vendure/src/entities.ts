import { Column, CreateDateColumn, Entity, Index, PrimaryColumn, PrimaryGeneratedColumn } from "typeorm";

declare module "@vendure/core/dist/entity/custom-entity-fields" {
  interface CustomOrderFields {
    orderdProblem: string | null;
  }
}

/**
 * - `order`: make orderd's order match Vendure's.
 * - `terms`: make sure that orderd has the variant, tracked and backordered as in Vendure.
 * - `count`, `adjustment`: that, and then set a level or change it by `quantity`.
 * - `copy`: copy orderd's levels of the variant into Vendure.
 */
export type TaskKind = "order" | "terms" | "count" | "adjustment" | "copy";

/** Work that is owed. It commits or rolls back with the change that caused it, and is deleted once done. */
@Entity()
export class OrderdTask {
  @PrimaryGeneratedColumn({ type: "bigint" })
  id!: string;

  @Column("varchar")
  kind!: TaskKind;

  /** An order's code, or a variant's ID. */
  @Index()
  @Column("varchar")
  subject!: string;

  @Column("varchar", { default: "" })
  locationId!: string;

  @Column("int", { default: 0 })
  quantity!: number;

  /** Random, since a database that is restored from a backup gives out its IDs again. */
  @Column("varchar")
  idempotencyKey!: string;

  @Column("boolean", { default: false })
  firstSync!: boolean;

  /** In milliseconds since 1970. */
  @Column("bigint", { default: 0 })
  dueAt!: number;
}

export const theLink = 1;

/** The one row that says since when orderd has owned the count, and how far its events have been read. */
@Entity()
export class OrderdLink {
  @PrimaryColumn("int")
  id!: number;

  @CreateDateColumn()
  since!: Date;

  /** Whether the tasks of the first sync have been written. */
  @Column("boolean", { default: false })
  begun!: boolean;

  @Column("varchar", { default: "latest" })
  cursor!: string;
}
