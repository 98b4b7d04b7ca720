/** The requests and views that explore a whole dump. */
import { Refusal } from '../base/refusal';
import { hasUnseenChanges } from '../driver/dump/picked-passes';
import type { Sides } from '../driver/diff/changes';
import { dumpInFile, type Dump } from '../driver/dump/dump';
import { predecessorOf } from '../driver/dump/outline';
import {
  ChangeSizeRequest,
  CompilerOutputRequest,
  DiffRequest,
  SnapshotsRequest,
  SnapshotViewRequest,
} from '../protocol/dumps';
import { diffViews, snapshotViewUri } from './dump-views';
import type { Services } from './services';
import { nameOfSnapshot, snapshotNamed } from './snapshot-names';
import { fileNameOf, fileOf } from './view-uri';

/** Snapshot 0 is empty. */
async function textsOf(dump: Dump, before: number, after: number): Promise<Sides> {
  return { before: before > 0 ? (await dump.excerpt(before)).text : '', after: (await dump.excerpt(after)).text };
}

export function provideDumpRequests({ workspace, sources, views }: Services): void {
  views.define<{ snapshot: string }>('snapshot', async ({ source, snapshot }) => {
    const dump = await sources.dump(source);
    return dump.page(snapshotNamed(dump, snapshot).index);
  });

  workspace.answer(SnapshotsRequest, async ({ uri }, call) => {
    const dump = await sources.dump(uri, call);
    const { snapshots } = dump;
    return snapshots.map(({ index, label, line, changed, unclosed, messages }) => ({
      index,
      label,
      name: nameOfSnapshot(dump, index),
      line,
      changed,
      predecessor: predecessorOf(dump, index),
      isCutOff: unclosed,
      followsUnseenPasses: hasUnseenChanges(dump, index) || undefined,
      messages: messages.map(({ severity, text }) => ({ severity, text })),
    }));
  });

  workspace.answer(CompilerOutputRequest, async ({ uri }) => {
    const bytes = await sources.disk.open(uri);
    if (!bytes) throw new Refusal(`${fileNameOf(uri)} cannot be read.`);
    const { snapshots } = await dumpInFile(bytes);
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
    const dump = await sources.dump(uri);
    const texts = await textsOf(dump, predecessorOf(dump, index), index);
    const { added, removed } = await workspace.background.run('change', texts, signal);
    return { added, removed };
  });
}
