import { setTimeout as sleep } from "node:timers/promises";
import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy, type OnModuleInit } from "@nestjs/common";
import { type JobQueue, JobQueueService, Logger, RequestContextService } from "@vendure/core";
import { Drain } from "./drain";
import { Feed } from "./feed";
import { FirstSync } from "./first-sync";
import { logContext } from "./names";
import { messageOf } from "./orderd";
import { Outbox } from "./outbox";

const restMs = 500;
const restAfterFailureMs = 3000;
/** A job gives way after this long, so that orderd's events are read during a backlog too. */
const jobMs = 10_000;
/** A job that takes longer has probably died with its worker. If not, a second one does no harm. */
const jobTimeoutMs = 60_000;

/** Wherever Vendure runs its job queue, follows orderd's events, and queues a job while any task is due. */
@Injectable()
export class Worker implements OnModuleInit, OnApplicationBootstrap, OnModuleDestroy {
  private queue!: JobQueue<Record<string, never>>;
  private stopped = false;
  private lastFailure = "";

  constructor(
    private readonly jobs: JobQueueService,
    private readonly contexts: RequestContextService,
    private readonly firstSync: FirstSync,
    private readonly feed: Feed,
    private readonly outbox: Outbox,
    private readonly drain: Drain,
  ) {}

  async onModuleInit(): Promise<void> {
    this.queue = await this.jobs.createQueue({ name: "orderd", process: () => this.work() });
  }

  async onApplicationBootstrap(): Promise<void> {
    await this.firstSync.begin(await this.context());
    void this.watch();
  }

  onModuleDestroy(): void {
    this.stopped = true;
  }

  private async watch(): Promise<void> {
    while (!this.stopped) {
      const rest = this.queue.started ? await this.look().catch((error) => this.failed(error)) : restMs;
      await sleep(rest, undefined, { ref: false });
    }
  }

  /** Returns how long to rest. The feed goes first, so no job is queued while orderd is down. */
  private async look(): Promise<number> {
    const ctx = await this.context();
    const more = await this.feed.read(ctx);
    if (await this.outbox.anyDue(ctx)) {
      const job = await this.queue.add({});
      await job.updates({ timeoutMs: jobTimeoutMs }).forEach(() => {});
    }
    this.lastFailure = "";
    return more ? 0 : restMs;
  }

  private failed(error: unknown): number {
    const message = messageOf(error);
    if (message !== this.lastFailure && !this.stopped) {
      Logger.error(`Stock changes are kept until this is mended: ${message}`, logContext);
    }
    this.lastFailure = message;
    return restAfterFailureMs;
  }

  private async work(): Promise<void> {
    const deadline = Date.now() + jobMs;
    do {
      await this.drain.round(await this.context());
    } while (!this.stopped && Date.now() < deadline && (await this.outbox.anyDue(await this.context())));
  }

  /** A context caches the shop's settings, so each round takes a new one. */
  private context() {
    return this.contexts.create({ apiType: "admin" });
  }
}
