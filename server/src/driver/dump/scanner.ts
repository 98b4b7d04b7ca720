/** Makes the outline of a dump in one pass, holding the text of two snapshots at most. */
import { groupBy } from '../../base/collections';
import type { Span } from '../../base/diagnostic';
import { LIMITS } from '../../base/limits';
import { detached, grouped, oneLine } from '../../base/text';
import { LogFilter, withoutBlankedLines } from '../../syntax/log';
import { slangPassOf } from '../../syntax/programs';
import {
  findMarkers,
  isLinked,
  isUnlinked,
  SnapshotIndexer,
  type Marker,
  type SnapshotRange,
} from '../../syntax/snapshot-index';
import type { SourceFile } from '../../syntax/source-file';
import { whyNotIr } from '../../syntax/stream-text';
import { NONE } from '../../syntax/tree';
import {
  hasSpirvAssembly,
  releaseOfPasses,
  releaseOfText,
  targetsOfProgram,
  type Provenance,
} from '../../target/provenance';
import { GapSearch } from './gaps';
import type { Outline, SnapshotSummary } from './outline';

const HEAD_LENGTH = 64 * 1024;
/** If this many snapshots do not show the release, later ones are unlikely to. */
const SAMPLED_SNAPSHOTS = 6;

export const TOO_MANY_SNAPSHOTS = `This file has over ${grouped(LIMITS.snapshots)} snapshots, which is the limit. Split it.`;

/** What the text after a header showed. */
interface BodyFacts {
  readonly start: number;
  readonly line: number;
  readonly changed: boolean;
  readonly module: string | undefined;
  readonly hasAssembly: boolean;
}

/** A snapshot that is being read. Text before the first marker is one, until a header shows otherwise. */
interface OpenBody {
  readonly header: Marker | undefined;
  readonly line: number;
  pieces: string[];
  length: number;
}

export class Scanner {
  private readonly filter = new LogFilter();
  private readonly indexer = new SnapshotIndexer();
  private readonly bodies: BodyFacts[] = [];
  private readonly gaps = new GapSearch();
  private body: OpenBody | undefined = { header: undefined, line: 1, pieces: [], length: 0 };
  private previous: { readonly kind: Marker['kind'] | undefined; readonly text: string } | undefined;
  private release: Provenance['release'];
  private head = '';
  private offset = 0;
  private line = 1;
  private isMidLine = false;
  private isLog = false;

  get isFull(): boolean {
    return this.indexer.isFull;
  }

  /** Takes the next part of a file. */
  add(text: string): void {
    const restOfLine = this.isMidLine ? text.indexOf('\n') + 1 || text.length : 0;
    if (this.head.length < HEAD_LENGTH) this.head += text.slice(0, Math.min(restOfLine, HEAD_LENGTH));
    this.addText(text.slice(0, restOfLine));
    this.addClean(this.filter.clean(text.slice(restOfLine)), this.filter.isLog);
    this.isMidLine = !text.endsWith('\n');
  }

  /** Takes whole lines in which a log's prefixes are already blanked. */
  addClean(text: string, isLog: boolean): void {
    this.isLog = isLog;
    if (this.head.length < HEAD_LENGTH) this.head += detached(text.slice(0, HEAD_LENGTH - this.head.length));
    let done = 0;
    for (const found of findMarkers(text)) {
      if (this.isFull) return;
      if (this.indexer.ignores(found)) continue;
      this.addText(text.slice(done, found.start));
      const marker = { ...found, start: this.offset, end: this.offset + found.end - found.start };
      this.closeBody();
      this.indexer.add(marker);
      if (marker.kind !== 'close') this.body = { header: marker, line: this.line, pieces: [], length: 0 };
      this.offset = marker.end;
      this.line++;
      done = found.end;
    }
    this.addText(text.slice(done));
  }

  private addText(text: string): void {
    const { body } = this;
    if (text === '') return;
    if (body) {
      body.length += text.length;
      if (body.length > LIMITS.snapshotCharacters) body.pieces = [];
      else body.pieces.push(this.isLog ? withoutBlankedLines(text) : text);
    }
    // Only the end of the scan tells whether text with no header is a snapshot or lies between two.
    if (body?.header?.kind !== 'open') this.gaps.add(text, this.offset);
    for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) this.line++;
    this.offset += text.length;
  }

  private closeBody(): void {
    const { body, previous } = this;
    this.body = undefined;
    this.gaps.endGap();
    if (!body) return;
    const { header, line } = body;
    const text = body.pieces.join('');
    const label = { label: header?.label };
    const isWhole = body.length <= LIMITS.snapshotCharacters;
    const changed = !isWhole || previous?.kind !== header?.kind || previous?.text !== text;
    if (this.bodies.length < SAMPLED_SNAPSHOTS && changed) this.release ??= releaseOfText(text);
    this.bodies.push({
      start: header?.start ?? 0,
      line,
      changed,
      module: isUnlinked(label) ? moduleNameOf(text) : undefined,
      hasAssembly: changed && isLinked(label) && hasSpirvAssembly(text),
    });
    this.previous = isWhole ? { kind: header?.kind, text } : undefined;
  }

  finish(): Outline {
    this.closeBody();
    const ranges = this.indexer.finish(this.offset);
    const facts = factsOfEach(ranges, this.bodies);
    const provenances = provenanceOfEach(ranges, facts, this.release);
    const hasIr = this.gaps.irLines.length > 0 || ranges.some(({ label }) => label !== undefined);
    const reason = hasIr ? undefined : whyNotIr(this.head, this.gaps.messages);
    const messages = reason ? [this.gaps.messages] : beforeEach(ranges, this.gaps.messages, ({ span }) => span.start);
    const snapshots = ranges.map(({ index, label, program, start, end, body, unclosed }, at): SnapshotSummary => ({
      index,
      label,
      program,
      start,
      end,
      body,
      unclosed,
      line: facts[at]?.line ?? 1,
      changed: facts[at]?.changed !== false || ((program ?? 1) > 1 && program !== ranges[at - 1]?.program),
      messages: messages[at] ?? NONE,
      module: facts[at]?.module,
      provenance: provenances[at] ?? {},
    }));
    return {
      head: this.head,
      length: this.offset,
      snapshots,
      strayIr: beforeEach(ranges, this.gaps.irLines, ({ start }) => start).flat(),
      isLog: this.isLog,
      whyNotIr: this.isFull ? TOO_MANY_SNAPSHOTS : reason,
    };
  }
}

/** Some bodies turn out to be no snapshot, such as the text before the first header. */
function factsOfEach(ranges: readonly SnapshotRange[], bodies: readonly BodyFacts[]): (BodyFacts | undefined)[] {
  let at = 0;
  return ranges.map(({ start }) => {
    while ((bodies[at + 1]?.start ?? Infinity) <= start) at++;
    return bodies[at];
  });
}

/** Sorts things by the snapshot that follows them. Those after the last go to it, and those inside one are dropped. */
function beforeEach<T>(ranges: readonly SnapshotRange[], things: readonly T[], offsetOf: (thing: T) => number): T[][] {
  const groups: T[][] = [];
  let at = 0;
  for (const thing of things) {
    const offset = offsetOf(thing);
    while (at < ranges.length - 1 && (ranges[at] as Span).end <= offset) at++;
    const { start, end } = ranges[at] as Span;
    if (offset < start || offset >= end) (groups[at] ??= []).push(thing);
  }
  return groups;
}

function provenanceOfEach(
  ranges: readonly SnapshotRange[],
  facts: readonly (BodyFacts | undefined)[],
  releaseInText: Provenance['release'],
): Provenance[] {
  const byProgram = new Map<number | undefined, Provenance>();
  for (const [program, members] of groupBy(ranges, ({ program }) => program)) {
    if (program === undefined) continue;
    const passes = members.flatMap((member) => slangPassOf(member) ?? []);
    const hasAssembly = members.some(({ index }) => facts[index - 1]?.hasAssembly);
    const release = releaseOfPasses(passes) ?? releaseInText;
    byProgram.set(program, { targets: targetsOfProgram(passes, hasAssembly), release });
  }
  let next: Provenance = { release: releaseInText };
  return ranges
    .toReversed()
    .map(({ program }) => (next = byProgram.get(program) ?? next))
    .reverse();
}

/** A linkage name starts with its module's: a length and the characters, with `R` first if they are escaped. */
function moduleNameOf(text: string): string | undefined {
  const [, escaped, length, rest] = /\[(?:\{\d+\}\s*)?export\("(?:key_)?_S[TV]?(R?)(\d+)(\w{1,400})/.exec(text) ?? [];
  if (rest === undefined) return undefined;
  const name = detached(rest.slice(0, Number(length)));
  if (!escaped) return name;
  const bytes = [...name.matchAll(/_([\dA-F]{1,2})x|_u|./gi)].map(([part, hex]) =>
    hex ? parseInt(hex, 16) : part.charCodeAt(0),
  );
  return oneLine(new TextDecoder().decode(Uint8Array.from(bytes)));
}

const outlines = new WeakMap<SourceFile, { readonly snapshots: unknown; readonly outline: Outline }>();

/** Kept until the next edit. */
export function outlineOf(source: SourceFile): Outline {
  const known = outlines.get(source);
  if (known?.snapshots === source.snapshots) return known.outline;
  const scanner = new Scanner();
  scanner.addClean(source.text, source.isLog);
  const outline = scanner.finish();
  outlines.set(source, { snapshots: source.snapshots, outline });
  return outline;
}
