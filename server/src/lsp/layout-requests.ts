/** The memory layout of a shader's parameters, and C++ structs for them. */
import { Refusal } from '../base/refusal';
import { listed } from '../base/text';
import { linkedFrom, type SnapshotSummary } from '../driver/dump/outline';
import { counterpartIn, cppSubjectAt, parameterLayout } from '../features/layout/memory-layout';
import {
  CppStructsRequest,
  MemoryLayoutRequest,
  type CppStructs,
  type CppStructsParams,
  type InSnapshot,
} from '../protocol/layout';
import { defaultSnapshot } from '../syntax/snapshot-index';
import { TARGET_NAMES, type TargetName } from '../target/capabilities';
import { bufferLayoutLabel, describeChoice, type ChosenTarget, type Target } from '../target/target';
import { placeInSnapshot } from './displayed-snapshot';
import { snapshotViewUri } from './dump-views';
import type { LayoutJob } from './layout-jobs';
import type { OpenDocument } from './open-document';
import { pageDocuments } from './page-documents';
import type { Services } from './services';
import { nameOfSnapshot, snapshotNamed } from './snapshot-names';
import { fileOf, isPartial, viewOf } from './view-uri';
import type { Call } from './workspace';

/** Every other target differs from at least one of these. */
const USUAL_TARGETS = ['hlsl', 'spirv'];

interface Shown {
  readonly document: OpenDocument;
  /** The snapshot's number in the document. */
  readonly index: number;
}

function targetNamed(name: unknown): TargetName {
  const known = TARGET_NAMES.find((each) => each === name);
  if (!known) throw new Refusal(`A target is one of ${listed(TARGET_NAMES, 'or')}.`);
  return known;
}

function snapshotFor({ dump, doc }: OpenDocument, { snapshot, position }: InSnapshot): SnapshotSummary {
  if (snapshot !== undefined) return snapshotNamed(dump, snapshot);
  const index = position && doc.source.snapshotAt(doc.offsetAt(position)).index;
  const found = index ? dump.snapshots[index - 1] : defaultSnapshot(dump.snapshots);
  if (!found) throw new Refusal('There is no IR here.');
  return found;
}

function subjectOf(chosen: ChosenTarget, columns: readonly Target[], snapshot: string | undefined): string {
  const { matrixLayout = 'column' } = chosen.target;
  const affected = columns.filter(bufferLayoutLabel);
  const names = affected.map(({ name }) => name);
  const parts = [
    `Target ${describeChoice(chosen)}`,
    `${matrixLayout}-major matrices by default`,
    affected[0] && `${bufferLayoutLabel(affected[0])} on ${listed(names, 'and')}`,
    snapshot && `snapshot ${snapshot}`,
  ];
  return [`${parts.filter(Boolean).join(', ')}.`, ...chosen.contradictions.map(({ message }) => message)].join(' ');
}

export function provideLayoutRequests(services: Services): void {
  const { workspace, sources, views, commands } = services;
  const documentOf = pageDocuments(services);

  async function jobFor({ document, index }: Shown): Promise<LayoutJob> {
    const { compiledFor, settledFor } = sources.target(document.uri, index);
    const snapshot = document.source.snapshots[index - 1];
    const options = {
      ...sources.configuration(document.uri, index),
      compiledFor,
      settledFor,
      isReordered: document.doc.host.isReordered,
      hidesExterns: document.doc.host.hidesExterns?.(),
      isUnlinked: snapshot && document.doc.host.isUnlinked?.(snapshot),
    };
    return { snapshot: await sources.excerpt(document, index), options };
  }

  async function inWholeSnapshot<Params extends InSnapshot>(params: Params, call: Call): Promise<Params> {
    const { uri, position } = params;
    return position ? { ...params, ...(await placeInSnapshot(services, { uri, position }, call)) } : params;
  }

  async function shownAt(params: InSnapshot): Promise<Shown> {
    const document = await documentOf(params.uri);
    return { document, index: snapshotFor(document, params).index };
  }

  /** Only a linked snapshot has the bindings and all parameters, in the source's order, so it stands in for a module. */
  async function linkedAfter({ document, index }: Shown): Promise<Shown | undefined> {
    const { uri, view } = document;
    const dump = view ? await sources.dump(uri) : document.dump;
    const here = view ? sources.snapshotShownBy(view) : dump.snapshots[index - 1];
    const linked = linkedFrom(dump, here);
    if (!linked) return undefined;
    return view
      ? shownAt({ uri: snapshotViewUri(fileOf(uri), dump, linked.index) })
      : { document, index: linked.index };
  }

  // Reading a missing position from a request is an error, and here it is optional. So each handler takes a copy.
  workspace.answer(MemoryLayoutRequest, async ({ ...asked }, call) => {
    const params = await inWholeSnapshot(asked, call);
    const here = await shownAt(params);
    const shown = (await linkedAfter(here)) ?? here;
    const { document, index } = shown;
    const { uri, dump } = document;
    const chosen = sources.target(uri, index);
    const others = [params.targets ?? USUAL_TARGETS].flat().map(targetNamed);
    const names = [...new Set([chosen.target.name, ...others])];
    const targets = names.map((name) => sources.targetIfPicked(uri, index, name));
    const job = { ...(await jobFor(shown)), targets };
    const { rows, doubts } = await workspace.foreground.run('memoryLayout', job, call.signal);
    const snapshot = nameOfSnapshot(dump, index);
    return {
      uri,
      snapshot,
      subject: [subjectOf(chosen, targets, dump.snapshots.length > 1 ? snapshot : undefined), ...doubts].join(' '),
      targets: names,
      allTargets: TARGET_NAMES.filter((name) => name !== 'c' || names.includes(name)),
      parameters: rows.flatMap((row) => parameterLayout(document.doc, row)),
    };
  });

  async function cppStructs(asked: CppStructsParams, call: Call): Promise<CppStructs> {
    const params = isPartial(viewOf(asked.uri)) ? await inWholeSnapshot(asked, call) : asked;
    const { position, parameter, occurrence } = params;
    const here = await shownAt(params);
    const atCursor = position && cppSubjectAt(here.document.doc, position);
    const linked = await linkedAfter(here);
    const counterpart = linked && atCursor && counterpartIn(linked.document.doc, linked.index, atCursor);
    // Linking drops what the entry point does not use.
    const shown = linked && (counterpart || !atCursor) ? linked : here;
    const name = (counterpart ?? atCursor)?.name;
    const named = name === undefined ? undefined : { name };
    const selection = parameter === undefined ? named : { label: parameter, occurrence };
    const { snapshot, options } = await jobFor(shown);
    const target = sources.targetIfPicked(
      shown.document.uri,
      shown.index,
      targetNamed(params.target ?? options.target.name),
    );
    const request = { snapshot, options: { ...options, target }, selection };
    const header = await workspace.foreground.run('cppStructs', request, call.signal);
    return { ...header, target: target.name, ...(shown !== here && { isFromLinked: true }) };
  }

  workspace.answer(CppStructsRequest, (params, call) => cppStructs({ ...params }, call));

  // LSP has no clipboard, so other editors get a document.
  commands.add({
    id: 'slir.copyCppStruct',
    offer: ({ doc }, position) => cppSubjectAt(doc, position) && 'Show as a C++ struct',
    async execute({ uri, position }, call) {
      const structs = await cppStructs({ uri, position }, call);
      await views.showText('layout.h', structs.text);
      return structs;
    },
  });
}
