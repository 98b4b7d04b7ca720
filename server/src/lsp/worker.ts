/** A worker thread under Node. */
import { parentPort } from 'node:worker_threads';
import { runJob } from './jobs';

parentPort?.on('message', (job) => parentPort?.postMessage(runJob(job)));
