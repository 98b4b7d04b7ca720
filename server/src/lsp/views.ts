/** The read-only documents: makes them, has the editor fetch them again, and shows them in editors that cannot. */
import type { Range } from 'vscode-languageserver';
import { Refusal } from '../base/refusal';
import { oneLine } from '../base/text';
import type { Sides } from '../driver/diff/changes';
import type { Dump } from '../driver/dump/dump';
import { FilesOfRequest, REFUSAL, RenamedRequest, StepsOfRequest, type Step } from '../protocol/views';
import type { Sources } from './sources';
import { fileNameOf, fileOf, isViewOf, renamedUri, viewOf, viewUri, type Side, type View } from './view-uri';
import type { Call, Workspace } from './workspace';

type Render<Data> = (view: View & Data, uri: string) => Promise<string>;

/** Gives the address of a view of one kind. `detail` goes into the name on its tab. */
export type Addresser<Data> = (view: Omit<View, 'kind'> & Data, detail: string) => string;

interface Kind {
  readonly render: Render<never>;
  /** For a view that is one of a series. */
  readonly listSteps?: (view: never, call: Call) => Promise<Step[]>;
}

export class Views {
  private readonly kinds = new Map<string, Kind>();
  /** The editor opens a view some time after it fetched it, and must not miss a change in between. */
  private readonly fetched = new Set<string>();
  /** By address, the names of the temporary files that stand for views. */
  private readonly copies = new Map<string, string>();
  private temporaryFiles = 0;
  /** The editor asks for the two sides of a diff one after the other, and one job makes both. */
  private lastDiff: { key: string; dumps: readonly Dump[]; sides: Promise<Sides> } | undefined;

  constructor(
    private readonly workspace: Workspace,
    private readonly sources: Sources,
  ) {
    workspace.connection.workspace.textDocumentContent.on(async ({ uri }) => {
      this.fetched.add(uri);
      return { text: await this.contentOf(uri) };
    });
    workspace.answer(FilesOfRequest, ({ uris }) => uris.map(fileOf));
    workspace.answer(RenamedRequest, ({ uris, renames }) => uris.map((uri) => renames.reduce(renamedUri, uri)));
    workspace.answer(StepsOfRequest, ({ uri }, call) => {
      const view = viewOf(uri);
      return this.kinds.get(view?.kind ?? '')?.listSteps?.(view as never, call) ?? [];
    });
  }

  define<Data = object>(
    kind: string,
    render: Render<Data>,
    listSteps?: (view: View & Data, call: Call) => Promise<Step[]>,
  ): Addresser<Data> {
    this.kinds.set(kind, { render, listSteps });
    return (view, detail) => viewUri({ kind, ...view }, detail);
  }

  /** A view that cannot be made says why in its text, since that is where the user is looking. */
  async contentOf(uri: string): Promise<string> {
    try {
      return await this.render(uri);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return `${REFUSAL}${oneLine(error.message)}\n`;
    }
  }

  async render(uri: string): Promise<string> {
    const view = viewOf(uri);
    const kind = this.kinds.get(view?.kind ?? '');
    if (!kind) throw new Refusal('its address is not one of ours');
    return kind.render(view as never, uri);
  }

  /** One side of a diff whose two sides `make` makes together. */
  async sideOf({ side, ...both }: View & { side: Side }, make: () => Promise<Sides>): Promise<string> {
    const key = JSON.stringify(both);
    const files = [both.source, both.otherSource ?? both.source];
    const dumps = await Promise.all(files.map((file) => this.sources.dump(file)));
    if (this.lastDiff?.key !== key || this.lastDiff.dumps.some((dump, at) => dump !== dumps[at]))
      this.lastDiff = { key, dumps, sides: make() };
    const { sides } = this.lastDiff;
    try {
      return (await sides)[side];
    } catch (error) {
      this.lastDiff = undefined;
      throw error;
    }
  }

  /** Makes the views of `file` again, or those of every file. */
  refresh(file?: string, isWanted: (view: View) => boolean = () => true): void {
    const { documents } = this.workspace;
    this.lastDiff = undefined;
    for (const uri of new Set([...documents.keys(), ...this.fetched, ...this.copies.keys()])) {
      const view = viewOf(uri);
      if (!view || (file !== undefined && !isViewOf(view, file)) || !isWanted(view)) continue;
      if (this.copies.has(uri)) this.copy(uri).catch((error: unknown) => this.workspace.logFailure(error));
      else this.haveFetched(uri);
    }
  }

  /** An editor may keep the text of a view that it has closed, and open it again without fetching it. */
  refreshIfForgotten(uri: string): void {
    if (!this.fetched.has(uri)) this.haveFetched(uri);
  }

  forget(uri: string): void {
    this.lastDiff = undefined;
    this.fetched.delete(uri);
  }

  /** Has the editor open a view, or a file with its text. Returns the address of whichever it was. */
  async show(uri: string, selection?: Range): Promise<string> {
    const canOpen = !viewOf(uri) || this.workspace.client.workspace?.textDocumentContent;
    return this.open(canOpen ? uri : await this.copy(uri), selection);
  }

  showText(name: string, text: string): Promise<string> {
    return this.open(this.write(`${++this.temporaryFiles}/${name}`, text));
  }

  private haveFetched(uri: string): void {
    const { client, connection } = this.workspace;
    if (client.workspace?.textDocumentContent)
      connection.workspace.textDocumentContent.refresh(uri).catch(() => undefined);
  }

  private async copy(uri: string): Promise<string> {
    const name = this.copies.get(uri) ?? `${++this.temporaryFiles}/${fileNameOf(uri)}`;
    this.copies.set(uri, name);
    return this.write(name, await this.contentOf(uri));
  }

  private write(name: string, text: string): string {
    const uri = this.workspace.host.writeTemporary?.(name, text);
    if (uri === undefined) throw new Refusal('There is no disk here to write the document to.');
    return uri;
  }

  private async open(uri: string, selection?: Range): Promise<string> {
    const { workspace } = this;
    // Not awaited: some editors take no request while they wait for the result of a command.
    if (workspace.client.window?.showDocument?.support)
      workspace.connection.window
        .showDocument({ uri, selection, takeFocus: true })
        .catch((error) => workspace.logFailure(error));
    else workspace.tell(`Open ${uri}`);
    return uri;
  }
}
