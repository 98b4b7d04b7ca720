/** From a dump to its shader and back, and the hiding of the instructions that make it possible. */
import { Position, Range, type Location } from 'vscode-languageserver';
import { URI, Utils } from 'vscode-uri';
import { Refusal } from '../base/refusal';
import { oneLine } from '../base/text';
import { encodingOf } from '../driver/dump/bytes';
import { hasDebugInfo, isSameText, NO_DEBUG_INFO, NO_LINE, NOT_EMBEDDED } from '../driver/shader/locate';
import { fileNameIn, type ShaderFile } from '../driver/shader/shader-lines';
import { Op } from '../ir/opcodes';
import { workingCopyOf } from '../protocol/file-labels';
import type { AtPosition } from '../protocol/messages';
import {
  InstructionsOfLineRequest,
  ShaderSourceRequest,
  ToggleDebugRequest,
  type ShaderSource,
} from '../protocol/reading';
import { bothSides, type DiffView } from './diff-sides';
import { listingOf, displayedSnapshot, WITHOUT_DEBUG_INFO } from './displayed-snapshot';
import { snapshotViewUri } from './dump-views';
import type { Services } from './services';
import { snapshotNamed } from './snapshot-names';
import { fileOf, isPartial, isWithin, viewOf } from './view-uri';
import type { Call } from './workspace';

/** A larger file is no shader, and is not read. */
const MAX_SHADER_BYTES = 16 * 1024 * 1024;

/** Where the file that slangc knew as `path` may be now. */
function candidatesFor(path: string, dump: string, folders: readonly string[]): string[] {
  const slashed = path.replaceAll('\\', '/');
  const closeness = (folder: string): number => (isWithin(dump, folder) ? folder.length : 0);
  const ownFirst = folders.toSorted((a, b) => closeness(b) - closeness(a));
  const bases = [Utils.dirname(URI.parse(dump)), ...ownFirst.map((folder) => URI.parse(folder))];
  const inFolders = (tail: string): URI[] => bases.map((base) => Utils.joinPath(base, tail));
  const isAbsolute = /^(?:\/|[a-z]:\/)/i.test(slashed);
  // A path such as //host/share would have a dump choose a machine for us to contact.
  const absolute = slashed.startsWith('//') ? [] : [URI.file(slashed)];
  const uris = [...(isAbsolute ? absolute : inFolders(slashed)), ...inFolders(fileNameIn(path))];
  return [...new Set(uris.map(String))];
}

const pointAt = (line: number, character: number): Range =>
  Range.create(Position.create(line, character), Position.create(line, character));

export function provideDebugInfoRequests(services: Services): void {
  const { workspace, sources, views, commands } = services;

  const embeddedUri = views.define<{ snapshot: string; path: string }>('shader', async ({ source, snapshot, path }) => {
    const dump = await sources.dump(source);
    const { text } = await dump.excerpt(snapshotNamed(dump, snapshot).index);
    const files = await workspace.foreground.run('shaderFiles', text);
    const embedded = files.find((file) => file.path === path && file.text !== undefined)?.text;
    if (embedded === undefined) throw new Refusal(`the dump no longer embeds ${path}`);
    return embedded;
  });

  const withoutDebugInfoUri = views.define<{ snapshot: string }>(
    WITHOUT_DEBUG_INFO,
    async (view) => `${(await listingOf(services, view)).text}\n`,
  );

  async function textOfFile(uri: string): Promise<string | undefined> {
    const file = await sources.disk.open(uri);
    if (!file || file.size > MAX_SHADER_BYTES) return undefined;
    const bytes = await file.read(0, file.size);
    return new TextDecoder(encodingOf(bytes).encoding).decode(bytes);
  }

  async function findFile(
    { path, text }: ShaderFile,
    dump: string,
    folders: readonly string[],
  ): Promise<string | undefined> {
    for (const uri of candidatesFor(path, dump, folders)) {
      const found = await textOfFile(uri);
      if (found !== undefined && isSameText(found, text ?? found)) return uri;
    }
    return undefined;
  }

  async function shaderSource(place: AtPosition, folders: readonly string[], call: Call): Promise<ShaderSource> {
    const { text, name, offset } = await displayedSnapshot(services, place, call);
    if (offset === undefined) throw new Refusal(NO_LINE);
    const found = await workspace.foreground.run('shaderLine', { text, offset }, call.signal);
    const { path, text: embeddedText } = found.file;
    const source = fileOf(place.uri);
    const file = await findFile(found.file, workingCopyOf(source, workspace.folders), folders);
    const range = pointAt(found.line - 1, found.column - 1);
    const caveat = found.isApproximate
      ? 'The dump gives this instruction no line. This is the last one before it.'
      : undefined;
    if (embeddedText !== undefined) {
      // The shader's own name gives the tab its language.
      const address = URI.parse(embeddedUri({ source, snapshot: name, path }, ''));
      const tab = fileNameIn(path)
        .replace(/[^\w.-]/g, '-')
        .replace(/(\.\w+)?$/, ' (embedded)$&');
      return { range, file, caveat, embedded: address.with({ path: `/shader/${tab}` }).toString() };
    }
    if (!file) throw new Refusal(`${oneLine(path)} was not found, and the dump does not embed it. -g2 embeds it.`);
    return { range, file, caveat: caveat ? `${caveat} ${NOT_EMBEDDED}` : NOT_EMBEDDED };
  }

  async function hideDebugInfo(place: AtPosition, call: Call): Promise<Location> {
    const { text, name, offset = 0 } = await displayedSnapshot(services, place, call);
    if (!hasDebugInfo(text)) throw new Refusal(NO_DEBUG_INFO);
    const { origins } = await workspace.foreground.run('withoutDebugInfo', text, call.signal);
    const lineStart = text.lastIndexOf('\n', offset - 1) + 1;
    const line = origins.findIndex((origin) => origin !== undefined && origin.start >= lineStart);
    const uri = withoutDebugInfoUri({ source: fileOf(place.uri), snapshot: name }, `${name} no debug info`);
    return { uri, range: pointAt(Math.max(0, line), 0) };
  }

  async function showDebugInfo(place: AtPosition, call: Call): Promise<Location> {
    const { name, offset = 0 } = await displayedSnapshot(services, place, call);
    const file = fileOf(place.uri);
    const dump = await sources.dump(file);
    const snapshot = snapshotNamed(dump, name);
    const { line, column } = await dump.place(snapshot.body.start + offset);
    if (workspace.documents.has(file)) return { uri: file, range: pointAt(line - 1, column - 1) };
    return { uri: snapshotViewUri(file, dump, snapshot.index), range: pointAt(line - snapshot.line, column - 1) };
  }

  workspace.answer(ShaderSourceRequest, (params, call) => shaderSource(params, params.folders ?? [], call));

  workspace.answer(InstructionsOfLineRequest, async ({ shader, ...place }, call) => {
    const { text, rangesOf } = await displayedSnapshot(services, place, call);
    const request = { text, shader, line: shader.line + 1 };
    const { spans, caveat } = await workspace.foreground.run('instructionsOfLine', request, call.signal);
    const ranges = rangesOf(spans);
    const lacksSome = isPartial(viewOf(place.uri)) && spans.some((span) => rangesOf([span]).length === 0);
    const lack = `Line ${request.line} has instructions in a part of the snapshot that this diff does not show.`;
    if (lacksSome && ranges.length === 0) throw new Refusal(lack);
    if (caveat) workspace.tell(caveat);
    if (lacksSome) workspace.tell(lack);
    return ranges;
  });

  workspace.answer(ToggleDebugRequest, (place, call) => {
    const { view } = workspace.opened(place.uri);
    if (view?.kind === 'diff') {
      const diff = view as DiffView;
      return bothSides({ ...diff, debugInfo: diff.debugInfo ? undefined : true });
    }
    if (view?.kind === 'lowered')
      throw new Refusal('Debug instructions can be hidden in a snapshot, not in a preview.');
    return view?.kind === WITHOUT_DEBUG_INFO ? showDebugInfo(place, call) : hideDebugInfo(place, call);
  });

  commands.add({
    id: 'slir.goToShaderSource',
    offer: ({ doc }, position) =>
      doc.modelAt(doc.offsetAt(position)).withOpcode(Op.DebugSource).length > 0 ? "Go to the shader's line" : undefined,
    async execute(place, call) {
      const { file, embedded, range, caveat } = await shaderSource(place, workspace.folders, call);
      if (caveat) workspace.tell(caveat);
      return views.show(file ?? (embedded as string), range);
    },
  });
}
