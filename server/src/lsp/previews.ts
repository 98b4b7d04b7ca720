/** The lowered IR of a snapshot as a document, and the link between its lines and its source's. */
import type { Location, Position, Range } from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { memo } from '../base/collections';
import type { Span } from '../base/diagnostic';
import type { Dump } from '../driver/dump/dump';
import type { SnapshotSummary } from '../driver/dump/outline';
import { withIdRecord } from '../driver/recorded-ids';
import { MAX_WHOLE_DUMP } from '../protocol/dumps';
import { fileLabel } from '../protocol/file-labels';
import type { LoweredRanges } from '../protocol/lowering';
import { snapshotViewUri } from './dump-views';
import type { OpenDocument } from './open-document';
import { nameOfSnapshot, snapshotNamed } from './snapshot-names';
import type { Sources } from './sources';
import { fileNameOf, fileOf, type View } from './view-uri';
import type { Addresser, Views } from './views';
import type { Workspace } from './workspace';

/** Where each line of a preview came from, in one version of its file. */
interface Links {
  readonly file: string;
  readonly dump: Dump;
  readonly snapshot: SnapshotSummary;
  /** The snapshot's text, which turns the origins into lines whether or not the file is open. */
  readonly page: TextDocument;
  readonly origins: readonly (Span | undefined)[];
}

const movedDown = ({ line, character }: Position, lines: number): Position => ({ line: line + lines, character });

export class Previews {
  private readonly links = new Map<string, Links>();
  private readonly relinking = new Map<string, Promise<unknown>>();
  private readonly address: Addresser<{ snapshot: string }>;
  onRender: (file: string) => void = () => undefined;

  constructor(
    private readonly workspace: Workspace,
    private readonly sources: Sources,
    private readonly views: Views,
  ) {
    this.address = views.define<{ snapshot: string }>('lowered', (view, uri) => this.render(view, uri));
  }

  uriOf(file: string, dump: Dump, index: number): string {
    const snapshot = nameOfSnapshot(dump, index);
    return this.address({ source: file, snapshot }, dump.snapshots.length > 1 ? `${snapshot}.lowered` : 'lowered');
  }

  /** Lets go of the links of a preview, or of all previews of a file. */
  forget(uri: string): void {
    for (const [preview, { file }] of this.links) if (uri === preview || uri === file) this.links.delete(preview);
  }

  /** The place that a line of a preview came from, or why there is none. */
  async originOf(uri: string, { line }: Position): Promise<Location | string> {
    const { documents } = this.workspace;
    const links = await this.linksOf(uri);
    if (!links) return `${fileNameOf(fileOf(uri))} has changed since this preview was made. Save it, and try again.`;
    const { file, dump, snapshot, page, origins } = links;
    const origin = origins[line];
    if (!origin) return 'This line does not come from any one line of the source.';

    const start = page.positionAt(origin.start - snapshot.start);
    const end = page.positionAt(origin.end - snapshot.start);
    const alone = snapshotViewUri(file, dump, snapshot.index);
    const isLarge = dump.length > MAX_WHOLE_DUMP;
    if (!documents.has(file) && (isLarge || documents.has(alone))) return { uri: alone, range: { start, end } };
    return { uri: file, range: { start: movedDown(start, snapshot.line - 1), end: movedDown(end, snapshot.line - 1) } };
  }

  /** In each preview of `document`, the lines that the lines of `range` became. */
  async loweredRanges({ uri: source, view }: OpenDocument, { start, end }: Range): Promise<LoweredRanges[]> {
    if (view && view.kind !== 'snapshot') return [];
    const found: LoweredRanges[] = [];
    const open = [...this.workspace.documents.values()].filter(({ view }) => view?.kind === 'lowered');
    for (const uri of new Set([...this.links.keys(), ...open.map(({ uri }) => uri)])) {
      const links = fileOf(uri) === fileOf(source) ? await this.linksOf(uri) : undefined;
      if (!links) continue;
      const { snapshot, page, origins } = links;
      if (view && this.sources.indexShownBy(view) !== snapshot.index) continue;
      const firstLine = view ? 0 : snapshot.line - 1;
      const offsetOfLine = (line: number): number =>
        snapshot.start + page.offsetAt({ line: line - firstLine, character: 0 });
      found.push({
        uri,
        ranges: linesFrom(origins, { start: offsetOfLine(start.line), end: offsetOfLine(end.line + 1) }),
      });
    }
    return found;
  }

  /** Links are lost when the file or the preview is closed, or the server restarts, and then can be made again. */
  private async linksOf(uri: string): Promise<Links | undefined> {
    if (!(await this.currentLinks(uri)) && !this.workspace.documents.get(fileOf(uri))?.mayDifferFromDisk) {
      // Each move of the cursor asks, and one lowering must serve them all.
      await memo(this.relinking, uri, () => this.views.contentOf(uri).finally(() => this.relinking.delete(uri)));
    }
    return this.currentLinks(uri);
  }

  /** After an edit the origins would point at the wrong text, until the next save refreshes the preview. */
  private async currentLinks(uri: string): Promise<Links | undefined> {
    const links = this.links.get(uri);
    return links && links.dump === (await this.sources.dump(uri)) ? links : undefined;
  }

  private async render(view: View & { snapshot: string }, uri: string): Promise<string> {
    const file = view.source;
    this.links.delete(uri);
    this.onRender(file);
    const dump = await this.sources.dump(file);
    const snapshot = snapshotNamed(dump, view.snapshot);
    const { text, origins } = await this.workspace.foreground.run('preview', {
      snapshot: await withIdRecord(dump, await dump.excerpt(snapshot.index)),
      configuration: this.sources.configuration(uri),
      fileName: fileLabel(file, this.workspace.folders),
      targetIsAssumed: this.sources.target(uri).assumed,
    });
    const page = TextDocument.create(file, 'slir', 0, await dump.page(snapshot.index));
    this.links.set(uri, { file, dump, snapshot, page, origins });
    return `${text}\n`;
  }
}

/** The runs of lines whose origins start in `wanted`. */
function linesFrom(origins: Links['origins'], wanted: Span): Range[] {
  const ranges: Range[] = [];
  origins.forEach((origin, line) => {
    if (!origin || origin.start < wanted.start || origin.start >= wanted.end) return;
    const last = ranges.at(-1);
    if (last?.end.line === line - 1) last.end.line = line;
    else ranges.push({ start: { line, character: 0 }, end: { line, character: 0 } });
  });
  return ranges;
}
