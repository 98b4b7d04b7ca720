/** The requests that explore a whole dump. */
import { WorkDoneProgress } from 'vscode-languageserver';
import { follow } from '../driver/diff/changes';
import type { Selector } from '../diff/align';
import { followedAt } from '../features/navigation/followed-item';
import { Refusal } from '../base/refusal';
import { type Dump } from '../driver/dump/dump';
import type { DiffViews } from '../protocol';
import { answer } from './custom-requests';
import type { Dumps } from './dumps';
import { viewUri, type Side } from './view-uri';
import type { Workspace } from './workspace';

function passName(dump: Dump, index: number): string {
  const snapshot = dump.snapshots[index - 1];
  if (!snapshot && index !== 0) throw new Refusal(`There is no snapshot ${index}.`);
  return `${index} ${snapshot?.label?.replace(/^AFTER /, '') ?? ''}`.trim();
}

/** Snapshot 0 is empty. */
function diffViews(source: string, dump: Dump, before: number, after: number, selector?: Selector): DiffViews {
  const side = (side: Side, index: number): string =>
    viewUri({ kind: 'diff', source, before, after, selector, side }, passName(dump, index));
  const passes =
    before === 0 || before === after - 1
      ? passName(dump, after)
      : `${passName(dump, before)} ↔ ${passName(dump, after)}`;
  return {
    before: side('before', before),
    after: side('after', after),
    title: selector ? `${selector.name}: ${passes}` : passes,
  };
}

export function provideDumpRequests(workspace: Workspace, dumps: Dumps): void {
  const { connection } = workspace;

  answer(connection, 'slir/snapshots', async ({ uri, workDoneToken }, signal) => {
    const report = (progress: Parameters<typeof connection.sendProgress<object>>[2]): void => {
      if (workDoneToken !== undefined)
        void connection.sendProgress<object>(WorkDoneProgress.type, workDoneToken, progress);
    };
    let reported = 0;
    report({ kind: 'begin', title: 'Indexing the dump', cancellable: true });
    try {
      const dump = await dumps.of(uri, (fraction) => {
        signal.throwIfAborted();
        const percentage = Math.min(100, Math.floor(100 * fraction));
        if (percentage > reported) report({ kind: 'report', percentage: (reported = percentage) });
      });
      return dump.snapshots.map(({ index, label, line, changed, messages }) => ({
        index,
        label,
        line,
        changed,
        messages,
      }));
    } finally {
      report({ kind: 'end' });
    }
  });

  answer(connection, 'slir/snapshotView', async ({ uri, index }) =>
    viewUri({ kind: 'snapshot', source: uri, snapshot: index }, passName(await dumps.of(uri), index)),
  );

  answer(connection, 'slir/diff', async ({ uri, before, after }) => diffViews(uri, await dumps.of(uri), before, after));

  answer(connection, 'slir/changeSize', async ({ uri, index }, signal) => {
    const dump = await dumps.of(uri);
    const before = index > 1 ? (await dump.excerpt(index - 1)).text : '';
    const { added, removed } = await workspace.background.run(
      'change',
      { before, after: (await dump.excerpt(index)).text },
      signal,
    );
    return { added, removed };
  });

  answer(connection, 'slir/follow', async ({ uri, position }, signal) => {
    const { doc, view } = workspace.opened(uri);
    const selector = followedAt(doc, position);
    if (!selector) return null;
    const source = view?.kind === 'snapshot' || view?.kind === 'diff' ? view.source : uri;
    const dump = await dumps.of(source);
    const milestones = await follow(dump, (before, after) =>
      workspace.foreground.run('change', { before, after, selector }, signal),
    );
    const steps = milestones.map(({ previous, ...milestone }) => ({
      ...milestone,
      ...diffViews(source, dump, previous, milestone.index, selector),
      label: passName(dump, milestone.index),
    }));
    return { name: selector.name, steps };
  });
}
