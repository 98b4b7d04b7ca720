/** The worker thread. A job that throws ends the thread, which `WorkerQueue` reports and replaces. */
import { parentPort } from 'node:worker_threads';
import { JOBS, type JobName } from './jobs';

parentPort?.on('message', ({ name, request }: { name: JobName; request: never }) => {
  parentPort?.postMessage(JOBS[name](request));
});
