/** All that the server asks of the platform that it runs on, which is Node or a browser. */
import type { ByteSource } from '../driver/dump/bytes';

export interface HostFile extends ByteSource {
  /** Changes whenever the file does. */
  readonly stamp: string;
}

export interface HostWorker {
  post(message: unknown): void;
  terminate(): void;
}

export interface WorkerListener {
  onMessage(message: unknown): void;
  /** The worker is of no more use. `why` completes the sentence "It failed because…". */
  onFailure(why: string): void;
}

export interface Host {
  /** Undefined if there is no such file. */
  openFile(uri: string): Promise<HostFile | undefined>;
  /** `megabytes` bounds its heap, where the platform can. */
  startWorker(listener: WorkerListener, megabytes: number): HostWorker;
}
