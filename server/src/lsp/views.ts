/** Makes the read-only documents: previews, single snapshots, and the sides of diffs. */
import type { Location, Position, Range } from 'vscode-languageserver';
import { Refusal } from '../base/refusal';
import type { Span } from '../base/diagnostic';
import { oneLine } from '../base/text';
import { directiveFor } from '../target/target';
import type { Dumps } from './dumps';
import type { Sides } from './jobs';
import type { OpenDocument } from './open-document';
import { fileNameOf, viewOf, type View } from './view-uri';
import type { Workspace } from './workspace';

/** Where each line of a preview came from, in one version of its source. */
interface Links {
  readonly source: OpenDocument;
  readonly version: number;
  readonly origins: readonly (Span | undefined)[];
}

export class Views {
  private readonly links = new Map<string, Links>();
  /** The editor asks for the two sides of a diff one after the other, and one job makes both. */
  private lastDiff: { key: string; sides: Promise<Sides> } | undefined;

  constructor(
    private readonly workspace: Workspace,
    private readonly dumps: Dumps,
  ) {}

  /** A view that cannot be made says why in its text, since that is where the user is looking. */
  async contentOf(uri: string): Promise<string> {
    try {
      const view = viewOf(uri);
      if (!view) throw new Refusal('its address is not one of ours');
      return await this.render(uri, view);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.links.delete(uri);
      return `// This cannot be shown: ${oneLine(error.message)}\n`;
    }
  }

  /** Has the editor fetch the open views of `source` again, or of every document. */
  refresh(source?: OpenDocument): void {
    const { documents, connection } = this.workspace;
    this.lastDiff = undefined;
    for (const { uri, view } of documents.values()) {
      if (view && (!source || view.source === source.uri))
        connection.workspace.textDocumentContent.refresh(uri).catch(() => undefined);
    }
  }

  forget(document: OpenDocument): void {
    this.lastDiff = undefined;
    for (const [uri, { source }] of this.links) if (uri === document.uri || source === document) this.links.delete(uri);
  }

  /** The place in the source that a line of a preview came from. */
  originOf(uri: string, { line }: Position): Location | undefined {
    const links = this.currentLinks(uri);
    const origin = links?.origins[line];
    return origin && links.source.doc.locationOf(origin);
  }

  /** In each open preview of `source`, the lines that the lines of `range` became. */
  loweredRanges(source: OpenDocument, { start, end }: Range): { uri: string; ranges: Range[] }[] {
    const wanted = source.doc.spanOf({
      start: { line: start.line, character: 0 },
      end: { line: end.line + 1, character: 0 },
    });
    return [...this.links].flatMap(([uri, links]) => {
      if (links.source !== source) return [];
      const ranges: Range[] = [];
      this.currentLinks(uri)?.origins.forEach((origin, line) => {
        if (!origin || origin.start < wanted.start || origin.start >= wanted.end) return;
        const last = ranges.at(-1);
        if (last?.end.line === line - 1) last.end.line = line;
        else ranges.push({ start: { line, character: 0 }, end: { line, character: 0 } });
      });
      return { uri, ranges };
    });
  }

  /** After an edit the spans would point at the wrong text, until the next save refreshes the preview. */
  private currentLinks(uri: string): Links | undefined {
    const links = this.links.get(uri);
    return links?.version === links?.source.text.version ? links : undefined;
  }

  private async render(uri: string, view: View): Promise<string> {
    const { workspace, dumps } = this;
    switch (view.kind) {
      case 'snapshot':
        return (await dumps.of(view.source)).page(view.snapshot);
      case 'lowered': {
        const source = workspace.opened(view.source);
        const { version } = source.text;
        const page = source.view?.kind === 'snapshot' ? source.view : undefined;
        const { text, origins } = await workspace.foreground.run('preview', {
          snapshot: { ...source.excerpt(view.snapshot), index: page?.snapshot ?? view.snapshot },
          configuration: workspace.configurationOf(source, view.choice),
          fileName: fileNameOf(page?.source ?? source.uri),
          targetIsAssumed: source.chosen(view.choice).assumed,
        });
        if (workspace.documents.get(source.uri) === source) this.links.set(uri, { source, version, origins });
        return `${text}\n`;
      }
      case 'step': {
        const source = workspace.opened(view.source);
        const request = {
          snapshot: source.excerpt(view.snapshot),
          configuration: workspace.configurationOf(source),
          pass: view.pass,
        };
        return `${directiveFor(request.configuration.target)}\n${await this.sideOf(view, () => workspace.foreground.run('step', request))}`;
      }
      case 'diff':
        return this.sideOf(view, async () => {
          const dump = await dumps.of(view.source);
          const textOf = async (index: number): Promise<string> => (index > 0 ? (await dump.excerpt(index)).text : '');
          return workspace.foreground.run('diff', {
            before: await textOf(view.before),
            after: await textOf(view.after),
            selector: view.selector,
          });
        });
      default:
        throw new Refusal('its address is not one of ours');
    }
  }

  private async sideOf(
    { side, ...both }: Extract<View, { side: string }>,
    make: () => Promise<Sides>,
  ): Promise<string> {
    const key = JSON.stringify([both, this.workspace.documents.get(both.source)?.text.version]);
    if (this.lastDiff?.key !== key) this.lastDiff = { key, sides: make() };
    const { sides } = this.lastDiff;
    try {
      return (await sides)[side];
    } catch (error) {
      this.lastDiff = undefined;
      throw error;
    }
  }
}
