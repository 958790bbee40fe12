import { randomUUID } from "node:crypto";
import { Injectable } from "@nestjs/common";
import { type ID, ProductVariant, type RequestContext, TransactionalConnection } from "@vendure/core";
import { In, IsNull, LessThanOrEqual, Not } from "typeorm";
import { OrderdTask, type TaskKind } from "./entities";

export type NewTask = Pick<OrderdTask, "kind" | "subject"> &
  Partial<Pick<OrderdTask, "locationId" | "quantity" | "firstSync">>;

/** What a task is about. An order's code can equal a variant's ID. */
type Topic = "orders" | "stock";

const rowsPerStatement = 1000;

export function task(kind: TaskKind, subject: ID): NewTask {
  return { kind, subject: String(subject) };
}

export function adjustment(variantId: ID, locationId: ID, quantity: number): NewTask {
  return { ...task("adjustment", variantId), locationId: String(locationId), quantity };
}

export function* chunks<T>(all: T[], size: number): Generator<T[]> {
  for (let start = 0; start < all.length; start += size) {
    yield all.slice(start, start + size);
  }
}

/**
 * Keeps the work that the job queue is to do. A job alone would not be enough: only the SQL queue adds one within
 * a transaction, and that queue never retries a job whose worker was killed.
 */
@Injectable()
export class Outbox {
  constructor(private readonly connection: TransactionalConnection) {}

  async add(ctx: RequestContext, tasks: NewTask[]): Promise<void> {
    for (const chunk of chunks(tasks, rowsPerStatement)) {
      await this.rows(ctx).insert(chunk.map((fields) => ({ ...fields, idempotencyKey: randomUUID() })));
    }
  }

  async forEveryVariant(ctx: RequestContext, kind: TaskKind): Promise<NewTask[]> {
    const variants = await this.connection
      .getRepository(ctx, ProductVariant)
      .find({ select: { id: true }, where: { deletedAt: IsNull() }, loadEagerRelations: false });
    return variants.map((variant) => task(kind, variant.id));
  }

  anyDue(ctx: RequestContext): Promise<boolean> {
    return this.rows(ctx).existsBy({ dueAt: LessThanOrEqual(Date.now()) });
  }

  anyOfFirstSync(ctx: RequestContext, topic?: Topic): Promise<boolean> {
    return this.rows(ctx).existsBy({ firstSync: true, ...(topic && about(topic)) });
  }

  /** Returns the subjects of the oldest tasks that are due. */
  async dueSubjects(ctx: RequestContext, topic: Topic, take: number): Promise<string[]> {
    const where = { ...about(topic), dueAt: LessThanOrEqual(Date.now()) };
    const tasks = await this.rows(ctx).find({ where, order: { id: "ASC" }, take });
    return [...new Set(tasks.map(({ subject }) => subject))];
  }

  /** Returns all tasks of the subjects, due or not, oldest first. */
  tasksOf(ctx: RequestContext, topic: Topic, subjects: string[]): Promise<OrderdTask[]> {
    return this.rows(ctx).find({ where: { ...about(topic), subject: In(subjects) }, order: { id: "ASC" } });
  }

  async finish(ctx: RequestContext, tasks: OrderdTask[]): Promise<void> {
    for (const chunk of chunks(tasks, rowsPerStatement)) {
      await this.rows(ctx).delete(chunk.map(({ id }) => id));
    }
  }

  /** A task that has failed is no longer part of the first sync, or one bad record would keep the checkout shut. */
  async postpone(ctx: RequestContext, tasks: OrderdTask[], ms: number): Promise<void> {
    for (const chunk of chunks(tasks, rowsPerStatement)) {
      await this.rows(ctx).update({ id: In(chunk.map(({ id }) => id)) }, { dueAt: Date.now() + ms, firstSync: false });
    }
  }

  private rows(ctx: RequestContext) {
    return this.connection.getRepository(ctx, OrderdTask);
  }
}

function about(topic: Topic) {
  return { kind: topic === "orders" ? ("order" as const) : Not<TaskKind>("order") };
}
