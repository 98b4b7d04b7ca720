/** The memory layout of a shader's parameters, and C++ structs for them. */
import { Refusal } from '../base/refusal';
import { listed } from '../base/text';
import type { SnapshotSummary } from '../driver/dump/outline';
import { cppSelectionAt, parameterLayout, whyIncomplete } from '../features/layout/memory-layout';
import { Op } from '../ir/opcodes';
import { retarget } from '../layout/buffer-rules';
import { CppStructsRequest, MemoryLayoutRequest, type CppStructs, type InSnapshot } from '../protocol/layout';
import { defaultSnapshot, IS_PROVISIONAL, isLinked, isUnlinked } from '../syntax/snapshot-index';
import { TARGET_NAMES, type TargetName } from '../target/capabilities';
import { describeChoice, type ChosenTarget } from '../target/target';
import { placeInSnapshot } from './displayed-snapshot';
import type { LayoutJob } from './layout-jobs';
import type { OpenDocument } from './open-document';
import { pageDocuments } from './page-documents';
import type { Services } from './services';
import { nameOfSnapshot, snapshotNamed } from './snapshot-names';
import { isPartial, viewOf } from './view-uri';
import type { Call } from './workspace';

/** Every other target differs from at least one of these. */
const USUAL_TARGETS = ['hlsl', 'spirv'];

function targetNamed(name: unknown): TargetName {
  const known = TARGET_NAMES.find((each) => each === name);
  if (!known) throw new Refusal(`A target is one of ${listed(TARGET_NAMES, 'or')}.`);
  return known;
}

function snapshotFor({ dump, doc }: OpenDocument, { snapshot, position }: InSnapshot): SnapshotSummary {
  if (dump.whyNotIr) throw new Refusal(dump.whyNotIr);
  if (snapshot !== undefined) return snapshotNamed(dump, snapshot);
  const index = position && doc.source.snapshotAt(doc.offsetAt(position)).index;
  const found = index ? dump.snapshots[index - 1] : defaultSnapshot(dump.snapshots);
  if (!found) throw new Refusal('There is no IR here.');
  return found;
}

function subjectOf(chosen: ChosenTarget, snapshot: string | undefined): string {
  const { bufferLayout, matrixLayout = 'column' } = chosen.target;
  const parts = [
    `Target ${describeChoice(chosen)}`,
    `${matrixLayout}-major matrices`,
    bufferLayout && `buffer layout ${bufferLayout}`,
    snapshot && `snapshot ${snapshot}`,
  ];
  return [`${parts.filter(Boolean).join(', ')}.`, ...chosen.contradictions.map(({ message }) => message)].join(' ');
}

/** What qualifies every number of a snapshot. */
function doubtsAbout({ doc, source }: OpenDocument, index: number): string[] {
  const snapshot = source.snapshots[index - 1];
  const isProvisional =
    snapshot && doc.host.isUnlinked?.(snapshot) && doc.modelOf(snapshot).withOpcode(Op.interface).length > 0;
  return [whyIncomplete(doc, index) ?? [], isProvisional ? IS_PROVISIONAL : []].flat();
}

export function provideLayoutRequests(services: Services): void {
  const { workspace, sources, views, commands } = services;
  const documentOf = pageDocuments(services);

  async function jobFor(document: OpenDocument, index: number): Promise<LayoutJob> {
    const { compiledFor } = sources.target(document.uri, index);
    const options = { ...sources.configuration(document.uri, index), compiledFor };
    return { snapshot: await sources.excerpt(document, index), options };
  }

  async function inWholeSnapshot<Params extends InSnapshot>(params: Params, call: Call): Promise<Params> {
    const { uri, position } = params;
    return position ? { ...params, ...(await placeInSnapshot(services, { uri, position }, call)) } : params;
  }

  // Reading a missing position from a request is an error, and here it is optional. So each handler takes a copy.
  workspace.answer(MemoryLayoutRequest, async ({ ...asked }, call) => {
    const params = await inWholeSnapshot(asked, call);
    const document = await documentOf(params.uri);
    const { dump } = document;
    const here = snapshotFor(document, params);
    // Only a linked snapshot has bindings, and the whole program's parameters.
    const { index } =
      isUnlinked(here) && params.snapshot === undefined
        ? (dump.snapshots.slice(here.index).find(isLinked) ?? here)
        : here;
    const chosen = sources.target(params.uri, index);
    const others = [params.targets ?? USUAL_TARGETS].flat().map(targetNamed);
    const names = [...new Set([chosen.target.name, ...others])];
    const targets = names.map((name) => retarget(chosen.target, name));
    const rows = await workspace.foreground.run(
      'memoryLayout',
      { ...(await jobFor(document, index)), targets },
      call.signal,
    );
    const snapshot = nameOfSnapshot(dump, index);
    return {
      uri: params.uri,
      snapshot,
      subject: [
        subjectOf(chosen, dump.snapshots.length > 1 ? snapshot : undefined),
        ...doubtsAbout(document, index),
      ].join(' '),
      targets: names,
      allTargets: TARGET_NAMES.filter((name) => name !== 'c' || names.includes(name)),
      parameters: rows.flatMap((row) => parameterLayout(document.doc, row)),
    };
  });

  async function cppStructs(
    asked: InSnapshot & { parameter?: string; target?: string },
    call: Call,
  ): Promise<CppStructs> {
    const params = isPartial(viewOf(asked.uri)) ? await inWholeSnapshot(asked, call) : asked;
    const { uri, position, parameter } = params;
    const document = await documentOf(uri);
    const atCursor = position && cppSelectionAt(document.doc, position);
    const { index } = snapshotFor(document, params);
    const { snapshot, options } = await jobFor(document, index);
    const target = retarget(options.target, targetNamed(params.target ?? options.target.name));
    const selection = parameter === undefined ? atCursor : { label: parameter };
    const request = { snapshot, options: { ...options, target }, selection, doubts: doubtsAbout(document, index) };
    return { ...(await workspace.foreground.run('cppStructs', request, call.signal)), target: target.name };
  }

  workspace.answer(CppStructsRequest, (params, call) => cppStructs({ ...params }, call));

  // LSP has no clipboard, so other editors get a document.
  commands.add({
    id: 'slir.copyCppStruct',
    offer: ({ doc }, position) => cppSelectionAt(doc, position) && 'Show as a C++ struct',
    async execute({ uri, position }, call) {
      const structs = await cppStructs({ uri, position }, call);
      await views.showText('layout.h', structs.text);
      return structs;
    },
  });
}
