/** A worker in a browser. A job that throws is reported to `WorkerQueue`, which replaces the worker. */
import { JOBS, type JobName } from './jobs';

self.onmessage = ({ data }) => {
  const { name, request } = data as { name: JobName; request: never };
  self.postMessage(JOBS[name](request));
};
