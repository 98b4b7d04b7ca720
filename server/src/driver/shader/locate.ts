/** From a place in a snapshot to the shader's line, and back. */
import type { Diagnostic, Span } from '../../base/diagnostic';
import { Refusal } from '../../base/refusal';
import { listed, oneLine } from '../../base/text';
import { Flag, hasFlag, Op, opcodeName } from '../../ir/opcodes';
import { SyntaxViews, type SyntaxView } from '../../ir/text/syntax-view';
import { pathTo } from '../../syntax/tree';
import type { ParsedExcerpt } from '../excerpt';
import { describeShaderLine, ShaderLines, type ShaderFile, type ShaderLine } from './shader-lines';

export const NO_LINE = 'The dump records no line of the shader for this place.';
export const NO_DEBUG_INFO = 'This snapshot has no debug information. Dump the shader again with -g.';
export const NOT_EMBEDDED = 'The dump does not embed the shader, so it may have changed since.';

export const hasDebugInfo = (text: string): boolean => text.includes(opcodeName(Op.DebugSource));

/** The innermost instruction, block or declaration at `offset`. A decoration counts as what it decorates. */
function statementAt(views: SyntaxViews, offset: number): SyntaxView | undefined {
  const item = views.tree.itemAt(offset);
  if (!item) return undefined;
  const statements = pathTo(item.root, offset - item.offset).filter((node) => node.kind === 'statement');
  const innermost = statements.findLast((statement) => !statement.parent?.decorations.includes(statement));
  return innermost && views.of(item, innermost);
}

/** Refuses, with the reason, if the snapshot does not say. */
export function shaderLineAt(snapshot: ParsedExcerpt, offset: number): ShaderLine {
  if (!hasDebugInfo(snapshot.text)) throw new Refusal(NO_DEBUG_INFO);
  const statement = statementAt(new SyntaxViews(snapshot.tree), offset);
  const line = statement && new ShaderLines().of(statement);
  if (!line) throw new Refusal(NO_LINE);
  return line;
}

/** Ends each message with the line of the shader that it is about, where the snapshot records one. */
export function withShaderLines(snapshot: ParsedExcerpt, diagnostics: readonly Diagnostic[]): readonly Diagnostic[] {
  if (diagnostics.length === 0 || !hasDebugInfo(snapshot.text)) return diagnostics;
  const views = new SyntaxViews(snapshot.tree);
  const lines = new ShaderLines();
  return diagnostics.map((diagnostic) => {
    const statement = statementAt(views, diagnostic.span.start);
    const line = statement && lines.of(statement);
    return line ? { ...diagnostic, message: `${diagnostic.message} (${describeShaderLine(line)})` } : diagnostic;
  });
}

function filesIn(views: SyntaxViews, lines: ShaderLines): ShaderFile[] {
  return views.tree.items.flatMap((item) => lines.fileOf(views.of(item, item.head)) ?? []);
}

export const shaderFilesOf = ({ tree }: ParsedExcerpt): ShaderFile[] =>
  filesIn(new SyntaxViews(tree), new ShaderLines());

/** A byte-order mark and the kind of line end move no line. */
export function isSameText(a: string, b: string): boolean {
  // slangc embeds bytes. Those that are not UTF-8 cannot be compared with what an editor has made of them.
  const isLossy = a.includes('\ufffd') || b.includes('\ufffd');
  const comparable = (text: string): string =>
    isLossy ? normalized(text).replace(/\P{ASCII}/gu, '') : normalized(text);
  return comparable(a) === comparable(b);
}

const normalized = (text: string): string => text.replace(/^\ufeff/, '').replaceAll('\r\n', '\n');

/** How many names, counted from the end, two paths have in common. */
function sharedTail(a: string, b: string): number {
  const namesOfA = a.split(/[\\/]/).reverse();
  const namesOfB = b.split(/[\\/]/).reverse();
  const count = namesOfA.findIndex((name, at) => name !== namesOfB[at]);
  return count < 0 ? namesOfA.length : count;
}

const pathsOf = (files: readonly ShaderFile[]): string[] =>
  [...new Set(files.map(({ path }) => oneLine(path)))].slice(0, 5);

/** The files of the dump that are the user's `shader`: by their text if it is embedded, and else by their path. */
function filesThatAre(shader: ShaderFile, files: readonly ShaderFile[]): ShaderFile[] {
  const sameText = files.filter(({ text }) => text !== undefined && isSameText(text, shader.text ?? ''));
  const candidates = sameText.length > 0 ? sameText : files;
  const best = candidates.reduce((most, { path }) => Math.max(most, sharedTail(path, shader.path)), 0);
  const closest = candidates.filter(({ path }) => sharedTail(path, shader.path) === best);
  if (sameText.length > 0) return closest;
  const paths = pathsOf(closest);
  if (best === 0) throw new Refusal(`This snapshot was not compiled from this file, but from ${listed(paths)}.`);
  if (closest.some(({ text }) => text !== undefined)) {
    const cause = 'Either this is another file, or it has changed since the dump was made and must be dumped again.';
    throw new Refusal(`The dump has another text for ${listed(paths)}. ${cause}`);
  }
  if (paths.length > 1) throw new Refusal(`The dump does not show whether this file is ${listed(paths, 'or')}.`);
  return closest;
}

/** The instructions and declarations that came from one line of `shader`, debug instructions aside. */
export function instructionsOfLine(
  snapshot: ParsedExcerpt,
  shader: ShaderFile,
  line: number,
): { spans: Span[]; caveat: string | undefined } {
  const views = new SyntaxViews(snapshot.tree);
  const lines = new ShaderLines();
  const known = filesIn(views, lines);
  if (known.length === 0) throw new Refusal(NO_DEBUG_INFO);
  const files = new Set(filesThatAre(shader, known));

  const spans: Span[] = [];
  function visit(value: SyntaxView): void {
    const { node, item } = value;
    const found = value.form === 'block' || hasFlag(value.op, Flag.Debug) ? undefined : lines.of(value);
    if (node.kind === 'statement' && found?.line === line && files.has(found.file)) {
      spans.push(item.locate({ start: node.headStart, end: node.headEnd }));
    }
    value.children.forEach(visit);
  }
  for (const item of snapshot.tree.items) visit(views.of(item, item.root));
  const byName = pathsOf([...files].filter(({ text }) => text === undefined));
  return { spans, caveat: byName.length > 0 ? `This file is taken for ${listed(byName)}. ${NOT_EMBEDDED}` : undefined };
}
