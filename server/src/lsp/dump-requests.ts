/** The requests and views that explore a whole dump. */
import type { Selector } from '../diff/align';
import { follow } from '../driver/diff/changes';
import type { Dump } from '../driver/dump/dump';
import { followedAt } from '../features/navigation/followed-item';
import {
  ChangeSizeRequest,
  CompilerOutputRequest,
  DiffRequest,
  FollowRequest,
  SnapshotsRequest,
  SnapshotViewRequest,
  type Followed,
} from '../protocol/dumps';
import { diffViews, snapshotViewUri, type DiffView } from './dump-views';
import type { Sides } from './jobs';
import type { Services } from './services';
import { nameOfSnapshot, snapshotNamed } from './snapshot-names';
import { fileOf } from './view-uri';
import type { Call } from './workspace';

/** Snapshot 0 is empty. */
async function textsOf(dump: Dump, before: number, after: number): Promise<Sides> {
  return { before: before > 0 ? (await dump.excerpt(before)).text : '', after: (await dump.excerpt(after)).text };
}

export function provideDumpRequests({ workspace, sources, views }: Services): void {
  async function renderDiff({ source, snapshot, before, selector }: DiffView): Promise<Sides> {
    const dump = await sources.dump(source);
    const second = snapshotNamed(dump, snapshot).index;
    let first = second - 1;
    if (before !== undefined) first = before === null ? 0 : snapshotNamed(dump, before).index;
    return workspace.foreground.run('diff', { ...(await textsOf(dump, first, second)), selector });
  }

  async function stepsOf(file: string, selector: Selector, { signal }: Call): Promise<Followed['steps'][number][]> {
    const dump = await sources.dump(file);
    const milestones = await follow(dump, (before, after) =>
      workspace.foreground.run('change', { before, after, selector }, signal),
    );
    return milestones.map(({ previous, ...milestone }) => ({
      ...milestone,
      ...diffViews(file, dump, previous, milestone.index, selector),
      label: `${milestone.index} ${nameOfSnapshot(dump, milestone.index)}`,
      note: milestone.event === 'changes' ? undefined : milestone.event,
    }));
  }

  views.define<{ snapshot: string }>('snapshot', async ({ source, snapshot }) => {
    const dump = await sources.dump(source);
    return dump.page(snapshotNamed(dump, snapshot).index);
  });
  views.define<DiffView>(
    'diff',
    (view) => views.sideOf(view, () => renderDiff(view)),
    async ({ source, selector }, call) => (selector ? stepsOf(source, selector, call) : []),
  );

  workspace.answer(SnapshotsRequest, async ({ uri }, call) => {
    const dump = await sources.dump(uri, call);
    return dump.snapshots.map(({ index, label, line, changed, messages }) => ({
      index,
      label,
      name: nameOfSnapshot(dump, index),
      line,
      changed,
      messages: messages.map(({ severity, text }) => ({ severity, text })),
    }));
  });

  workspace.answer(CompilerOutputRequest, async ({ uri }, call) => {
    const { snapshots } = await sources.disk.dump(uri, call);
    const hasIr = snapshots.some(({ label }) => label !== undefined);
    const messages = snapshots.flatMap((snapshot) => snapshot.messages);
    return { hasIr, messages: messages.map(({ severity, text, place }) => ({ severity, text, place })) };
  });

  workspace.answer(SnapshotViewRequest, async ({ uri, index }) =>
    snapshotViewUri(fileOf(uri), await sources.dump(uri), index),
  );

  workspace.answer(DiffRequest, async ({ uri, before, after }) =>
    diffViews(fileOf(uri), await sources.dump(uri), before, after),
  );

  workspace.answer(ChangeSizeRequest, async ({ uri, index }, { signal }) => {
    const texts = await textsOf(await sources.dump(uri), index - 1, index);
    const { added, removed } = await workspace.background.run('change', texts, signal);
    return { added, removed };
  });

  workspace.answer(FollowRequest, async ({ uri, position }, call) => {
    const selector = followedAt(workspace.opened(uri).doc, position);
    return selector ? { name: selector.name, steps: await stepsOf(fileOf(uri), selector, call) } : null;
  });
}
