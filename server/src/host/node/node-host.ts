import { Worker } from 'node:worker_threads';
import { URI } from 'vscode-uri';
import type { Host } from '../host';
import { bytesOnDisk } from './files';

export const nodeHost = (workerScript: string): Host => ({
  async openFile(uri) {
    const { scheme, fsPath } = URI.parse(uri);
    return scheme === 'file' ? bytesOnDisk(fsPath).catch(() => undefined) : undefined;
  },

  startWorker(listener, megabytes) {
    const resourceLimits = { maxOldGenerationSizeMb: megabytes, maxYoungGenerationSizeMb: 24 };
    const worker = new Worker(workerScript, { resourceLimits });
    worker.on('message', (message) => listener.onMessage(message));
    worker.on('error', (error: NodeJS.ErrnoException) =>
      listener.onFailure(
        error.code === 'ERR_WORKER_OUT_OF_MEMORY'
          ? `it needed over ${megabytes} MB of memory, which is the limit`
          : `its worker failed: ${error.message}`,
      ),
    );
    worker.on('exit', (status) => listener.onFailure(`its worker ended with status ${status}`));
    return { post: (message) => worker.postMessage(message), terminate: () => void worker.terminate() };
  },
});
