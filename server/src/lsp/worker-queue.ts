/** Runs jobs one at a time in a worker thread. One that dies, hangs or runs out of memory is replaced. */
import { Worker } from 'node:worker_threads';
import { Refusal } from '../base/refusal';
import { LIMITS } from '../base/limits';
import type { JobName, JobRequest, JobResult } from './jobs';

export class Cancelled extends Error {}

export interface WorkerLimits {
  readonly seconds: number;
  readonly megabytes: number;
}

interface Job {
  readonly name: JobName;
  readonly request: unknown;
  resolve(result: unknown): void;
  reject(error: Error): void;
}

/** A cancelled job may finish within this time, which is cheaper than starting and warming a new thread. */
const GRACE_MS = 300;
/** An idle thread ends, and so gives its memory back. */
const IDLE_MS = 60_000;

export class WorkerQueue {
  private readonly waiting: Job[] = [];
  private running: Job | undefined;
  private worker: Worker | undefined;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly script: string,
    private readonly limits: WorkerLimits = { seconds: LIMITS.workerSeconds, megabytes: LIMITS.workerMegabytes },
  ) {}

  /** Rejects with `Cancelled`, or with a `Refusal` that says what happened to the worker. */
  run<Name extends JobName>(name: Name, request: JobRequest<Name>, signal?: AbortSignal): Promise<JobResult<Name>> {
    if (signal?.aborted) return Promise.reject(new Cancelled());
    let cancel!: () => void;
    return new Promise<JobResult<Name>>((resolve, reject) => {
      const job: Job = { name, request, resolve, reject };
      cancel = () => this.cancel(job);
      signal?.addEventListener('abort', cancel);
      this.waiting.push(job);
      this.startNext();
    }).finally(() => signal?.removeEventListener('abort', cancel));
  }

  dispose(): void {
    for (const job of this.waiting.splice(0)) job.reject(new Cancelled());
    this.abandon(new Cancelled());
  }

  private cancel(job: Job): void {
    job.reject(new Cancelled());
    if (job === this.running) this.abandonAfter(GRACE_MS, new Cancelled());
    else if (this.waiting.includes(job)) this.waiting.splice(this.waiting.indexOf(job), 1);
  }

  private startNext(): void {
    if (this.running) return;
    const job = (this.running = this.waiting.shift());
    if (!job) return this.abandonAfter(IDLE_MS, new Cancelled());
    this.abandonAfter(
      this.limits.seconds * 1000,
      new Refusal(`it took over ${this.limits.seconds} seconds, which is the limit`),
    );
    (this.worker ??= this.spawn()).postMessage({ name: job.name, request: job.request });
  }

  private spawn(): Worker {
    const resourceLimits = { maxOldGenerationSizeMb: this.limits.megabytes, maxYoungGenerationSizeMb: 48 };
    const worker = new Worker(this.script, { resourceLimits });
    const fail = (why: string): void => {
      if (worker === this.worker) this.abandon(new Refusal(why));
    };
    worker.on('message', (result: unknown) => {
      if (worker !== this.worker) return;
      this.running?.resolve(result);
      this.running = undefined;
      this.startNext();
    });
    worker.on('error', (error: NodeJS.ErrnoException) =>
      fail(
        error.code === 'ERR_WORKER_OUT_OF_MEMORY'
          ? `it needed over ${this.limits.megabytes} MB of memory, which is the limit`
          : `its worker failed: ${error.message}`,
      ),
    );
    worker.on('exit', (status) => fail(`its worker ended with status ${status}`));
    return worker;
  }

  private abandonAfter(milliseconds: number, why: Error): void {
    clearTimeout(this.timer);
    if (this.worker || this.running) this.timer = setTimeout(() => this.abandon(why), milliseconds).unref();
  }

  private abandon(why: Error): void {
    void this.worker?.terminate();
    this.running?.reject(why);
    this.worker = this.running = undefined;
    this.startNext();
  }
}
