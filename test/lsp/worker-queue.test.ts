import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { nodeHost } from '../../server/src/host/node/node-host';
import { Cancelled, WorkerQueue } from '../../server/src/lsp/worker-queue';
import { scratchFolder } from '../support/cli';

const WORKER = `const { parentPort } = require('worker_threads');
parentPort.on('message', ({ name }) => {
  if (name === 'throw') throw new Error('boom');
  if (name === 'hang') for (;;);
  if (name === 'hoard') for (const hoard = []; ; ) hoard.push({ at: hoard.length, more: [hoard.length] });
  parentPort.postMessage(name);
});`;

describe('a worker queue', () => {
  const script = join(scratchFolder(), 'worker.js');
  let queue;

  before(() => writeFileSync(script, WORKER));
  afterEach(() => queue.dispose());

  const FAULTS = [
    ['throw', 50, /its worker failed: boom/],
    ['hang', 2, /took over 2 seconds/],
    ['hoard', 50, /needed over 32 MB/],
  ];
  for (const [job, seconds, why] of FAULTS) {
    it(`reports a job that would ${job}, and gives the next to a new worker`, async () => {
      queue = new WorkerQueue(nodeHost(script), { seconds, megabytes: 32 });
      const failing = queue.run(job, {});
      const next = queue.run('next', {});
      await assert.rejects(failing, why);
      assert.equal(await next, 'next');
    });
  }

  it('drops a cancelled job, waiting or running', async () => {
    queue = new WorkerQueue(nodeHost(script));
    const abort = new AbortController();
    const cancelled = [queue.run('hang', {}, abort.signal), queue.run('throw', {}, abort.signal)];
    const next = queue.run('next', {});
    abort.abort();
    await Promise.all(cancelled.map((job) => assert.rejects(job, Cancelled)));
    assert.equal(await next, 'next');
  });
});
