/** The text of a dump that is not IR: the compiler's own messages, and files that are no dump at all. */
import type { Span } from '../base/diagnostic';
import { LIMITS } from '../base/limits';
import { abbreviate, detached, oneLine, plural, withoutColours } from '../base/text';

/** A place in a shader's source. Lines and columns count from 1. */
export interface SourcePlace {
  readonly file: string;
  readonly line: number;
  readonly column?: number;
}

export interface CompilerMessage {
  readonly span: Span;
  readonly severity: 'error' | 'warning';
  readonly text: string;
  readonly place?: SourcePlace;
}

/** 2026 prints `error[E41202]: …`, and 2025 `a.slang(6): error 41202: …`. */
const MESSAGE = /^(?:(.{0,300}?)\((\d+)\): )?(?:fatal |internal (?:compiler )?)?(error|warning)(?:\[\w+\]| \d+)?: /;
/** 2026 gives the place on the next line. */
const PLACE = /^--> (\S.*)/;
const MESSAGE_LENGTH = 2000;

const IR_LINE = /^[ \t\f]*(?:\{\d+\}[ \t]*)?(?:let|func|generic|struct|witness_table|block)[ \t]+%\w/m;
const HEADER_LINE = /^[ \t\f\ufeff]*### .*:[ \t]*$/m;
const SOURCE_LINE =
  /^[ \t]*(?:#\s*(?:include|define|version|pragma)\b|(?:import|module) [\w.]+;|\[shader\(|(?:struct|interface|cbuffer) \w|(?:void|u?int|float|half|bool)[1-4]? \w+ ?[(;=]|\w+<\w+> \w+ ?[;:]|@(?:compute|vertex|fragment|binding)\b|; SPIR-V)/m;
const ALTERED_HEADER = /### (?:LOWER-TO-IR|AFTER \w+):(?:\\r)?(?:\\n|"|<)/;
const NOT_FOUND = /slangc(?:\.exe)?'?(?:: (?:command )?not found|: No such file| is not recognized)|not found: slangc/;
const SAMPLE_LENGTH = 64 * 1024;

/** The errors and warnings in `text`, which lies between snapshots and starts at `offset`. */
export function compilerMessages(text: string, offset = 0): CompilerMessage[] {
  const messages: CompilerMessage[] = [];
  const keyword = /error|warning/g;
  const plain = (start: number, end: number): string =>
    withoutColours(text.slice(start, Math.min(end, start + MESSAGE_LENGTH))).trim();

  for (let found = keyword.exec(text); found && messages.length <= LIMITS.diagnostics; found = keyword.exec(text)) {
    const start = text.lastIndexOf('\n', found.index) + 1;
    const next = text.indexOf('\n', found.index) + 1 || text.length;
    keyword.lastIndex = next;
    const message = readMessage(plain(start, next), plain(next, text.length));
    if (!message) continue;
    const line = text.slice(start, next).trimEnd();
    const end = offset + start + line.length;
    messages.push({ span: { start: end - line.trimStart().length, end }, ...message });
  }
  return messages;
}

function readMessage(line: string, following: string): Omit<CompilerMessage, 'span'> | undefined {
  const [, file, lineNumber, severity] = MESSAGE.exec(line) ?? [];
  if ((severity !== 'error' && severity !== 'warning') || line.startsWith('//')) return undefined;
  const arrow = PLACE.exec(following)?.[1]?.trimEnd();
  const text = detached(oneLine(abbreviate(arrow ? `${line} (${arrow})` : line, 500)));
  if (file) return { severity, text, place: { file: detached(file), line: Number(lineNumber) } };
  const [, path, row, column] = /^(.+):(\d+):(\d+)$/.exec(arrow ?? '') ?? [];
  if (!path) return { severity, text };
  return { severity, text, place: { file: detached(path), line: Number(row), column: Number(column) } };
}

export function firstIrLine(text: string, offset: number): Span | undefined {
  const match = IR_LINE.exec(text);
  if (!match) return undefined;
  const end = offset + match.index + match[0].length;
  return { start: end - match[0].replace(/^ *\f/, '').length, end };
}

const HOW_TO_DUMP = 'slangc a.slang -target hlsl -entry main -stage compute -dump-ir -o a.hlsl 2> a.slir';

export const EMPTY_FILE = `This file is empty. slangc prints its IR on standard error, so save it with 2> and not >: ${HOW_TO_DUMP}`;

/** Says what the file is and what to do about it, if it is plainly not IR. */
export function whyNotIr(text: string, messages?: readonly CompilerMessage[]): string | undefined {
  const sample = withoutColours(text.slice(0, SAMPLE_LENGTH));
  if ([sample, text].some((each) => IR_LINE.test(each) || HEADER_LINE.test(each))) return undefined;
  if (/^\s{0,8}$/.test(text)) return EMPTY_FILE;
  if (sample.includes('\0') || sample.split('\ufffd').length > 8) {
    return IR_LINE.test(sample.replaceAll('\0', ''))
      ? 'This is UTF-16 text without a byte-order mark. Save it as UTF-8.'
      : `This is a binary file, not IR text. Unpack it if it is compressed, or dump the shader with: ${HOW_TO_DUMP}`;
  }
  if (ALTERED_HEADER.test(text)) {
    return "This holds a dump, but a log has quoted or escaped its lines. Send slangc's standard error straight to a file.";
  }
  if (NOT_FOUND.test(sample))
    return 'This holds no IR, because slangc was not found. Put it on the PATH, and dump again.';
  const printed = messages ?? compilerMessages(text);
  const errors = printed.filter(({ severity }) => severity === 'error');
  if (errors[0]) {
    const count = errors.length > 1 ? ` It gave ${plural(errors.length, 'error')}, and this is the first:` : '';
    return `slangc stopped before it printed any IR. Mend what it reports, and dump again.${count} ${errors[0].text}`;
  }
  if (printed.length > 0) return `This holds slangc's warnings, but no IR. Add -dump-ir: ${HOW_TO_DUMP}`;
  if (SOURCE_LINE.test(sample)) return `This is shader source, not IR. Dump its IR with: ${HOW_TO_DUMP}`;
  return undefined;
}
