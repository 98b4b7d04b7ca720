/** Diffs of snapshots: of one function through the passes, and of two dumps. */
import type { Position } from 'vscode-languageserver';
import { Refusal } from '../base/refusal';
import { findAgain, isNumbered, nameInDiff } from '../diff/identity';
import { compareDumps, summarize } from '../driver/diff/compare-dumps';
import { milestonesOf, versionsNamed } from '../driver/diff/follow';
import { traceLineage, type Lineage, type Version } from '../driver/diff/lineage';
import type { Dump } from '../driver/dump/dump';
import { hasUnseenChanges } from '../driver/dump/picked-passes';
import { declarationAt, followedAt } from '../features/navigation/followed-item';
import { FollowRequest, type Followed } from '../protocol/dumps';
import { fileLabel } from '../protocol/file-labels';
import type { AtPosition } from '../protocol/messages';
import { CompareDumpsRequest } from '../protocol/reading';
import { asSide, bothSides, diffView, requestFor, type DiffView, type FollowStart } from './diff-sides';
import { placeInSnapshot } from './displayed-snapshot';
import type { OpenDocument } from './open-document';
import { pageDocuments } from './page-documents';
import type { Services } from './services';
import { findNamed, nameOfSnapshot } from './snapshot-names';
import { fileOf } from './view-uri';
import type { Call } from './workspace';

const versionsAt = (dump: Dump, lineage: Lineage, { snapshot = '' }: FollowStart): Lineage[number] | undefined =>
  lineage[(findNamed(dump, snapshot)?.index ?? 0) - 1];

/** The file may have been written again since the user began to follow it. */
function versionsFollowed(dump: Dump, lineage: Lineage, followed: FollowStart): Version[] {
  const { name, linkage, signature, global, isOverload = false } = followed;
  const namesakes = [...(versionsAt(dump, lineage, followed) ?? [])].filter(
    ([, version]) => version.sourceName === name || (linkage !== undefined && version.linkage === linkage),
  );
  const wanted = { linkage, signature, global };
  const found = findAgain(
    namesakes,
    ([global, version]) => ({ ...version, global }),
    wanted,
    isOverload || isNumbered(name),
  );
  if (found) return [found[1]];
  const isSame = (version: Version): boolean =>
    linkage ? version.linkage === linkage : version.signature === signature;
  // In another snapshot, the same number is something else.
  if (isNumbered(name) && !linkage) return [];
  return versionsNamed(lineage, followed).filter((version) => !(isOverload || isNumbered(name)) || isSame(version));
}

interface Place {
  readonly document: OpenDocument;
  readonly position: Position;
}

export function provideDiffRequests(services: Services): void {
  const { workspace, sources, views } = services;
  const documentOf = pageDocuments(services);
  /** A dump's lineage serves every function that is followed through it. */
  const lineages = new WeakMap<Dump, Lineage>();

  async function lineageOf(uri: string, dump: Dump, { signal, progress }: Call): Promise<Lineage> {
    const lineage =
      lineages.get(dump) ??
      (await traceLineage(dump, {
        trace: (request) => workspace.foreground.run('transition', request, signal),
        onProgress: progress,
      }));
    await sources.confirmUnchanged(uri, dump);
    lineages.set(dump, lineage);
    return lineage;
  }

  /** The later side of a diff is printed with the earlier side's names, and need not descend from it. */
  async function placeToFollow(asked: AtPosition, call: Call): Promise<Place> {
    const document = workspace.opened(asked.uri);
    const { doc, view } = document;
    const origin = view?.kind === 'diff' && view.side === 'after' && declarationAt(doc, asked.position)?.origin;
    if (!origin) return { document, position: asked.position };
    const { uri, position } = await placeInSnapshot(services, { ...asked, position: doc.rangeOf(origin).start }, call);
    return { document: await documentOf(uri), position };
  }

  /** The snapshot and the `%name` of what is followed. */
  function startAt({ document, position }: Place, dump: Dump): Pick<FollowStart, 'snapshot' | 'global'> {
    const { view, doc } = document;
    const index = view ? sources.indexShownBy(view) : document.snapshotAt(position).index;
    if (index === undefined) return {};
    return { snapshot: nameOfSnapshot(dump, index), global: declarationAt(doc, position)?.name ?? '' };
  }

  function stepsOf(file: string, dump: Dump, lineage: Lineage, followed: FollowStart): Followed['steps'][number][] {
    return milestonesOf(versionsFollowed(dump, lineage, followed)).map(
      ({ previous, selector, isDerived, isInDoubt, note, ...milestone }) => {
        // What a snapshot that is cut off lacks need not have vanished.
        const isCutOff = dump.snapshots[milestone.index - 1]?.unclosed || undefined;
        const event = isCutOff ? 'cut off' : note;
        const remarks = [
          isDerived && nameInDiff(selector),
          event ?? (milestone.event !== 'changes' && milestone.event),
        ];
        const gap = hasUnseenChanges(dump, milestone.index) && 'with earlier passes';
        const doubt = isInDoubt && !isCutOff && 'from IR with errors';
        return {
          ...milestone,
          ...bothSides({ ...diffView(file, dump, previous, milestone.index), selector, followed }),
          label: `${milestone.index} ${nameOfSnapshot(dump, milestone.index)}`,
          note: [remarks.filter(Boolean).join(': '), gap, doubt].filter(Boolean).join(', ') || undefined,
          derived: isDerived,
          isCutOff,
        };
      },
    );
  }

  views.define<DiffView>(
    'diff',
    (view) =>
      views.sideOf({ ...asSide(view, 'after'), side: view.side }, async () =>
        workspace.foreground.run('diff', await requestFor(sources, view)),
      ),
    async ({ source, followed }, call) => {
      if (!followed) return [];
      const dump = await sources.dump(source);
      const steps = stepsOf(source, dump, await lineageOf(source, dump, call), followed);
      if (steps.length === 0)
        throw new Refusal(`The file no longer has ${followed.isOverload ? 'that overload of ' : ''}${followed.name}.`);
      return steps;
    },
  );

  workspace.answer(FollowRequest, async (asked, call) => {
    const place = await placeToFollow(asked, call);
    const selector = followedAt(place.document.doc, place.position);
    if (!selector) return null;
    const dump = await sources.dump(asked.uri);
    const start = { ...selector, ...startAt(place, dump) };
    const lineage = await lineageOf(asked.uri, dump, call);
    const version = versionsAt(dump, lineage, start)?.get(start.global);
    const followed = { ...start, signature: version?.signature, isOverload: version?.title !== version?.sourceName };
    return { name: selector.name, steps: stepsOf(fileOf(asked.uri), dump, lineage, followed) };
  });

  workspace.answer(CompareDumpsRequest, async ({ uri, otherUri }, call) => {
    const files = { a: fileOf(uri), b: fileOf(otherUri) };
    const { folders } = workspace;
    const labels = { a: fileLabel(files.a, folders, files.b), b: fileLabel(files.b, folders, files.a) };
    const a = await sources.dump(uri, call, labels.a);
    const b = await sources.dump(otherUri, call, labels.b);
    const comparison = await compareDumps(a, b, {
      compare: (request) => workspace.foreground.run('compareSnapshots', request, call.signal),
      onProgress: call.progress,
    });
    await sources.confirmUnchanged(uri, a);
    await sources.confirmUnchanged(otherUri, b);
    const summary = summarize(comparison, labels).join(' ');
    const { first } = comparison;
    if (!first) return { first: null, summary };
    const diff = bothSides({
      kind: 'diff',
      side: 'after',
      source: files.b,
      snapshot: nameOfSnapshot(b, first.b.index),
      otherSource: files.a,
      before: nameOfSnapshot(a, first.a.index),
    });
    return {
      first: { ...diff, label: first.a.label, a: first.a.index, b: first.b.index },
      summary,
    };
  });
}
