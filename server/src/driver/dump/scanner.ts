/** Makes the outline of a dump in one pass, holding the text of two snapshots at most. */
import type { Span } from '../../base/diagnostic';
import { LIMITS } from '../../base/limits';
import { detached, grouped, oneLine, withLineFeeds } from '../../base/text';
import { HEAD_LENGTH, locateDirectives } from '../../syntax/directive';
import { whyMixed } from '../../syntax/jobs';
import { LogFilter, withoutBlankedLines } from '../../syntax/log';
import {
  findMarkers,
  isLinked,
  isUnlinked,
  SnapshotIndexer,
  type Marker,
  type SnapshotRange,
  type Writable,
} from '../../syntax/snapshot-index';
import { isTooLarge } from '../../syntax/snapshot-tree';
import type { SourceFile } from '../../syntax/source-file';
import { whyNotIr } from '../../syntax/stream-text';
import { NONE } from '../../syntax/tree';
import { targetsOfText } from '../../target/linked-text';
import { matrixLayoutOf, SETTLES_MATRICES } from '../../target/matrix-layout';
import { releaseOfText, type Provenance } from '../../target/provenance';
import { locateRunComments } from '../run/locate-comments';
import { describePrograms } from './describe-programs';
import { GapSearch } from './gaps';
import { messagesByOwner } from './message-owners';
import { snapshotAt, type Outline, type SnapshotSummary } from './outline';
import { haveSameText, type Pieces } from './pieces';

/** If this many snapshots do not show the release, later ones are unlikely to. */
const SAMPLED_SNAPSHOTS = 6;

export const tooManySnapshots = (): string =>
  `This file has over ${grouped(LIMITS.snapshots)} snapshots, which is the limit. Split it.`;

const UNKNOWN: Provenance = {};

type Summary = Writable<SnapshotSummary>;

/** A snapshot that is being read. Text before the first marker is one, until a header shows otherwise. */
interface OpenBody {
  readonly header: Marker | undefined;
  readonly line: number;
  pieces: string[];
  length: number;
}

export class Scanner {
  private readonly filter = new LogFilter();
  private readonly indexer = new SnapshotIndexer((range) => this.summarize(range));
  /** By where each linked snapshot starts. */
  private readonly cluesInText = new Map<number, Provenance>();
  private readonly gaps = new GapSearch();
  private readonly runComments: Span[] = [];
  private readonly directives: Span[] = [];
  private body: OpenBody | undefined = { header: undefined, line: 1, pieces: [], length: 0 };
  private previousText: Pieces | undefined;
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
  add(piece: string): void {
    const text = withLineFeeds(piece);
    const restOfLine = this.isMidLine ? text.indexOf('\n') + 1 || text.length : 0;
    if (this.head.length < HEAD_LENGTH) this.head += text.slice(0, Math.min(restOfLine, HEAD_LENGTH));
    const [rest, lines] = [text.slice(0, restOfLine), text.slice(restOfLine)];
    this.addText(rest, rest);
    this.addClean(this.filter.clean(lines), lines, this.filter.isLog);
    this.isMidLine = !text.endsWith('\n');
  }

  /** Takes whole lines in which a log's prefixes are already blanked, and the same lines as they were. */
  addClean(text: string, original: string, isLog: boolean): void {
    this.isLog = isLog;
    if (this.head.length < HEAD_LENGTH) this.head += detached(text.slice(0, HEAD_LENGTH - this.head.length));
    let done = 0;
    for (const found of findMarkers(text, original)) {
      if (this.isFull) return;
      if (this.indexer.ignores(found)) continue;
      this.addText(text.slice(done, found.start), original.slice(done, found.start));
      const marker = { ...found, start: this.offset, end: this.offset + found.end - found.start };
      this.gaps.endGap();
      this.indexer.add(marker);
      this.body = marker.kind === 'close' ? undefined : { header: marker, line: this.line, pieces: [], length: 0 };
      this.offset = marker.end;
      this.line++;
      done = found.end;
    }
    this.addText(text.slice(done), original.slice(done));
  }

  private addText(text: string, original: string): void {
    const { body } = this;
    if (text === '') return;
    if (body) {
      body.length += text.length;
      if (body.length > LIMITS.snapshotCharacters) body.pieces = [];
      else body.pieces.push(this.isLog ? withoutBlankedLines(text) : text);
    }
    // Only the end of the scan tells whether text with no header is a snapshot or lies between two.
    if (body?.header?.kind !== 'open') this.gaps.add(text, original, this.offset);
    for (const { span } of locateRunComments(text, this.offset))
      if (this.runComments.length < LIMITS.snapshots) this.runComments.push(span);
    this.directives.push(...locateDirectives(text, this.offset).slice(0, LIMITS.diagnostics - this.directives.length));
    this.line += countLineFeeds(text);
    this.offset += text.length;
  }

  private summarize(range: SnapshotRange): Summary {
    const { index, label, program, job, start, end, body, unclosed } = range;
    const { pieces = [], line = 1 } = this.body ?? {};
    const text = isTooLarge(body) ? undefined : pieces;
    const changed = !text || !this.previousText || index === 1 || !haveSameText(text, this.previousText);
    const beforeSettling = label === `AFTER ${SETTLES_MATRICES}` ? this.previousText : undefined;
    this.previousText = text;
    if (text && changed) {
      if (index <= SAMPLED_SNAPSHOTS) this.release ??= releaseOfText(text.join(''));
      if (isLinked(range))
        this.cluesInText.set(start, {
          targets: targetsOfText(text),
          matrixLayout: beforeSettling && matrixLayoutOf(beforeSettling, text),
        });
    }
    const unlinked = text && isUnlinked(range) ? text.join('') : undefined;
    return {
      index,
      label,
      program,
      job,
      start,
      end,
      body,
      unclosed,
      line,
      changed,
      module: unlinked === undefined ? undefined : moduleNameOf(unlinked),
      ...(unlinked?.includes('UserExtern]') && { hasExterns: true }),
      messages: NONE,
      isPicked: false,
      provenance: UNKNOWN,
    };
  }

  finish(): Outline {
    const { gaps } = this;
    gaps.endGap();
    const snapshots = this.indexer.finish(this.offset);
    const hasIr = gaps.irLines.length > 0 || snapshots.some(({ label }) => label !== undefined);
    const reason = hasIr ? undefined : whyNotIr(this.head, gaps.messages);
    const isBetween = (span: Span): boolean => {
      const { start, end } = snapshotAt({ snapshots }, span.start);
      return span.start < start || span.start >= end;
    };
    const messages = gaps.messages.filter(({ span }) => reason !== undefined || isBetween(span));
    for (const [owner, group] of messagesByOwner(snapshots, messages)) if (owner) owner.messages = group;
    if (!this.isFull) describePrograms(snapshots, this.cluesInText, this.release);
    return {
      head: this.head,
      length: this.offset,
      snapshots,
      strayIr: gaps.irLines.filter(isBetween),
      runComments: this.runComments,
      directives: this.directives,
      isLog: this.isLog,
      whyNotIr: this.isFull ? tooManySnapshots() : (reason ?? whyMixed(snapshots)),
    };
  }
}

function countLineFeeds(text: string): number {
  let count = 0;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) count++;
  return count;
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
  scanner.addClean(source.text, source.original, source.isLog);
  const outline = scanner.finish();
  outlines.set(source, { snapshots: source.snapshots, outline });
  return outline;
}
