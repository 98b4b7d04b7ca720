/** The control-flow graph of a function, as data for a page or as DOT for any editor. */
import type { Position } from 'vscode-languageserver';
import { Refusal } from '../base/refusal';
import { toDot } from '../driver/graph/dot';
import { codeAt, graphAt, identityOf, startOfFunction, type DiffSides } from '../features/graph';
import type { SyntaxView } from '../ir/text/syntax-view';
import { GraphRequest, type GraphParams } from '../protocol/reading';
import { SourceFile } from '../syntax/source-file';
import { isFromBrokenText, isLoweredFromBrokenText } from './broken-sources';
import { asSide, type DiffView } from './diff-sides';
import type { OpenDocument } from './open-document';
import { originLabel } from './origin-label';
import { pageDocuments } from './page-documents';
import type { Services } from './services';
import { nameOfSnapshot, snapshotNamed } from './snapshot-names';
import { viewUri, type View } from './view-uri';

const MAY_LACK_PARTS = 'It has a syntax error, so blocks or edges may be missing.';
const HAS_BROKEN_SOURCE = 'It was lowered from a snapshot with a syntax error, so blocks or edges may be missing.';
const HAS_BROKEN_SIDE = 'One of the snapshots has a syntax error, so blocks or edges may be missing.';
const HAS_CUT_SIDE = 'One of the snapshots is cut off, so blocks or edges may be missing.';

/** When a dump is written again, the same line may be in another pass. */
function positionIn(document: OpenDocument, { position, snapshot }: GraphParams): Position {
  if (snapshot === undefined) return position;
  const { index, line } = snapshotNamed(document.dump, snapshot);
  return document.snapshotAt(position).index === index ? position : { line: line - 1, character: 0 };
}

export function provideGraphRequests(services: Services): void {
  const { workspace, sources, views, commands } = services;
  const documentOf = pageDocuments(services);

  async function sidesOf(view: View | undefined): Promise<DiffSides | undefined> {
    if (!view?.side) return undefined;
    const opposite = asSide(view, view.side === 'after' ? 'before' : 'after');
    const open = [...workspace.documents.values()].find(
      (each) => JSON.stringify(each.view) === JSON.stringify(opposite),
    );
    const uri = viewUri(opposite, '');
    const other = open?.source ?? new SourceFile(await views.contentOf(uri));
    const otherRelease = sources.target(uri).target.release;
    return { ownSide: view.side, other, otherRelease, debugInfo: (view as DiffView).debugInfo };
  }

  async function caveatOf(view: View | undefined, { item }: SyntaxView): Promise<string | undefined> {
    if (item.isBroken) return MAY_LACK_PARTS;
    if (await isLoweredFromBrokenText(services, view)) return HAS_BROKEN_SOURCE;
    const sides = view?.kind === 'diff' ? [asSide(view, 'before'), asSide(view, 'after')] : [];
    if (sides.some((side) => sources.snapshotShownBy(side)?.unclosed)) return HAS_CUT_SIDE;
    for (const side of sides) if (await isFromBrokenText(services, side)) return HAS_BROKEN_SIDE;
    return undefined;
  }

  workspace.answer(GraphRequest, async (params) => {
    const document = await documentOf(params.uri);
    const { doc, dump, view } = document;
    const { otherwise } = params;
    const position = positionIn(document, params);
    const sides = await sidesOf(view);
    const place = codeAt(doc, position) ? position : otherwise && startOfFunction(doc, position, otherwise);
    const code = place && codeAt(doc, place);
    const graph = place && graphAt(doc, place, sides);
    if (!code || !graph) return null;
    const { index } = document.snapshotAt(place);
    const origin = await originLabel(services, document, index);
    const snapshot = dump.snapshots.length > 1 ? nameOfSnapshot(dump, index) : undefined;
    const caveat = await caveatOf(view, code.func);
    return { ...graph, identity: identityOf(code), caveat, origin, snapshot };
  });

  commands.add({
    id: 'slir.showGraph',
    offer: ({ doc }, position) =>
      (codeAt(doc, position)?.func.children.length ?? 0) > 1 ? 'Show the control-flow graph as DOT' : undefined,
    async execute({ uri, position }) {
      const { doc, view } = workspace.opened(uri);
      const code = codeAt(doc, position);
      const found = graphAt(doc, position);
      if (!code || !found) throw new Refusal('Put the cursor in a function that has a body.');
      const caveat = await caveatOf(view, code.func);
      return views.showText('graph.dot', `${caveat ? `// ${caveat}\n` : ''}${toDot(found)}\n`);
    },
  });
}
