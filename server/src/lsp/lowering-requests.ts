/** The requests for previews, and for the lowering step by step. */
import { Refusal } from '../base/refusal';
import type { Dump } from '../driver/dump/dump';
import { withIdRecord } from '../driver/recorded-ids';
import type { Work } from '../driver/selection';
import {
  LoweredRangesRequest,
  LoweringStepsRequest,
  OriginRequest,
  PreviewRequest,
  type PreviewOptions,
} from '../protocol/lowering';
import type { AtPosition } from '../protocol/messages';
import type { Step } from '../protocol/views';
import { defaultSnapshot } from '../syntax/snapshot-index';
import { directiveFor } from '../target/directives';
import { isLoweredFromBrokenText } from './broken-sources';
import { titled } from './diff-sides';
import type { Services } from './services';
import { nameOfSnapshot, snapshotNamed } from './snapshot-names';
import { fileOf, viewOf, type Side } from './view-uri';
import type { Call } from './workspace';

interface InSnapshot {
  readonly source: string;
  readonly snapshot: string;
}

export function provideLoweringRequests({ workspace, sources, views, previews, changes, commands }: Services): void {
  /** The number of the snapshot at a place, in the file behind it. */
  function indexAt({ uri, position }: AtPosition, dump: Dump): number {
    const view = viewOf(uri);
    const shown = view ? sources.indexShownBy(view) : workspace.documents.get(uri)?.snapshotAt(position).index;
    return shown ?? defaultSnapshot(dump.snapshots)?.index ?? 1;
  }

  async function preview(place: AtPosition, { pick, snapshot }: PreviewOptions): Promise<string> {
    const file = fileOf(place.uri);
    const dump = await sources.dump(file);
    const uri = previews.uriOf(file, dump, snapshot ?? indexAt(place, dump));
    if (pick) changes.pickTarget(file, pick);
    // It may be open already, with the text of an earlier version.
    else views.refresh(file, ({ kind }) => kind === 'lowered');
    return uri;
  }

  async function lowerable({ source, snapshot }: InSnapshot): Promise<Work> {
    const dump = await sources.dump(source);
    const { index } = snapshotNamed(dump, snapshot);
    return {
      snapshot: await withIdRecord(dump, await dump.excerpt(index)),
      configuration: sources.configuration(source, index),
    };
  }

  async function stepsOf({ source, snapshot }: InSnapshot, { signal }: Call): Promise<Step[]> {
    const work = await lowerable({ source, snapshot });
    const steps = await workspace.foreground.run('steps', work, signal);
    const which = (await sources.dump(source)).snapshots.length > 1 && { snapshot };
    const isBroken = await isLoweredFromBrokenText({ workspace, sources }, { kind: 'step', source, snapshot });
    const doubt = isBroken ? { note: 'from IR with errors' } : work.snapshot.unclosed && { note: 'from partial IR' };
    return steps.map(({ pass, added, removed }) => {
      const uriOf = (side: Side): string => stepUri({ source, snapshot, pass, side }, `${side} ${pass}`);
      const sides = { before: uriOf('before'), after: uriOf('after') };
      return { label: pass, ...which, ...doubt, ...titled(pass, [source]), added, removed, ...sides };
    });
  }

  const stepUri = views.define<InSnapshot & { pass: string; side: Side }>(
    'step',
    async (view) => {
      const request = { ...(await lowerable(view)), pass: view.pass };
      const text = await views.sideOf(view, () => workspace.foreground.run('step', request));
      return `${directiveFor(request.configuration.target)}\n${text}`;
    },
    stepsOf,
  );

  workspace.answer(PreviewRequest, (params) => preview(params, params));

  workspace.answer(OriginRequest, async ({ uri, position }) => {
    const origin = await previews.originOf(uri, position);
    if (typeof origin === 'string') throw new Refusal(origin);
    return origin;
  });

  workspace.answer(LoweredRangesRequest, ({ uri, range }) => {
    const document = workspace.documents.get(uri);
    return document ? previews.loweredRanges(document, range) : [];
  });

  workspace.answer(LoweringStepsRequest, async (place, call) => {
    const dump = await sources.dump(place.uri);
    return stepsOf({ source: fileOf(place.uri), snapshot: nameOfSnapshot(dump, indexAt(place, dump)) }, call);
  });

  commands.add({
    id: 'slir.preview',
    offer: () => 'Preview the lowered IR',
    execute: async (place) => views.show(await preview(place, place.options)),
  });
}
