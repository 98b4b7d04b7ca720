/** Runs jobs one at a time in a worker thread. One that dies, hangs or runs out of memory is replaced. */
import { LIMITS } from '../base/limits';
import { Refusal } from '../base/refusal';
import type { Host, HostWorker } from '../host/host';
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
  private worker: HostWorker | undefined;
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly host: Host,
    private readonly limits: WorkerLimits = { seconds: LIMITS.workerSeconds, megabytes: LIMITS.workerMegabytes },
  ) {}

  /** Starts the thread ahead of the first job. */
  start(): void {
    this.worker ??= this.spawn();
    this.startNext();
  }

  /** Rejects with `Cancelled`, or with a `Refusal` from the job, or one that says what happened to the worker. */
  run<Name extends JobName>(name: Name, request: JobRequest<Name>, signal?: AbortSignal): Promise<JobResult<Name>> {
    if (signal?.aborted) return Promise.reject(new Cancelled());
    const settled = new AbortController();
    return new Promise<JobResult<Name>>((resolve, reject) => {
      const job: Job = { name, request, resolve, reject };
      signal?.addEventListener('abort', () => this.cancel(job), { signal: settled.signal });
      this.waiting.push(job);
      this.startNext();
    }).finally(() => settled.abort());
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
    (this.worker ??= this.spawn()).post({ name: job.name, request: job.request });
  }

  private spawn(): HostWorker {
    const onMessage = (result: unknown): void => {
      if (worker !== this.worker) return;
      const { refusedBecause } = Object(result) as { refusedBecause?: string };
      if (refusedBecause === undefined) this.running?.resolve(result);
      else this.running?.reject(new Refusal(refusedBecause));
      this.running = undefined;
      this.startNext();
    };
    const onFailure = (why: string): void => {
      if (worker === this.worker) this.abandon(new Refusal(why));
    };
    const worker = this.host.startWorker({ onMessage, onFailure }, this.limits.megabytes);
    return worker;
  }

  private abandonAfter(milliseconds: number, why: Error): void {
    clearTimeout(this.timer);
    if (this.worker || this.running) this.timer = setTimeout(() => this.abandon(why), milliseconds);
  }

  private abandon(why: Error): void {
    this.worker?.terminate();
    this.running?.reject(why);
    this.worker = this.running = undefined;
    this.startNext();
  }
}
