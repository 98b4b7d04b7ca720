/** The host in a browser: web workers, and no files but those that the editor reads for us. */
import type { Host } from '../host';

export function browserHost(workerUrl: string): Host {
  return {
    openFile: async () => undefined,
    // A browser has no way to limit the memory of a worker.
    startWorker(listener) {
      const worker = new Worker(workerUrl);
      worker.onmessage = ({ data }) => listener.onMessage(data);
      worker.onerror = (event) => {
        event.preventDefault();
        listener.onFailure(`its worker failed: ${event.message ?? 'it could not be started'}`);
      };
      return { post: (message) => worker.postMessage(message), terminate: () => worker.terminate() };
    },
  };
}
