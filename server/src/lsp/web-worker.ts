/** A worker in a browser. */
import { runJob } from './jobs';

self.onmessage = ({ data }) => self.postMessage(runJob(data));
