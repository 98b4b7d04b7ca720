/** The text of a dump that is not IR: the compiler's own messages, and files that are no dump at all. */
import type { Span } from '../base/diagnostic';
import { abbreviate, detached, oneLine, withoutColours } from '../base/text';

export interface CompilerMessage {
  readonly span: Span;
  readonly severity: 'error' | 'warning';
  readonly text: string;
}

/** 2026 prints `error[E41202]: …`, and 2025 `a.slang(6): error 41202: …`. */
const MESSAGE = /^(?:.{0,300}?\(\d+\): )?(?:fatal |internal )?(error|warning)(?:\[\w+\]| \d+)?: /;
const PLACE = /^\s*--> (\S.*)/;
const IR_LINE = /^[ \t]*(?:let|func|generic|struct|witness_table|block)[ \t]+%\w/m;
const SOURCE_LINE =
  /^[ \t]*(?:#\s*(?:include|define|version|pragma)\b|(?:import|module) [\w.]+;|\[shader\(|(?:struct|interface|cbuffer) \w|(?:void|u?int|float|half|bool)[1-4]? \w+ ?[(;=]|\w+<\w+> \w+ ?[;:])/m;
const SAMPLE_LENGTH = 64 * 1024;

/** The errors and warnings in `text`, which lies between snapshots and starts at `offset`. */
export function compilerMessages(text: string, offset = 0): CompilerMessage[] {
  const lines = [...text.matchAll(/.+/g)];
  return lines.flatMap(({ 0: raw, index }, at) => {
    const line = withoutColours(raw);
    const severity = MESSAGE.exec(line)?.[1] as CompilerMessage['severity'] | undefined;
    if (!severity) return [];
    const place = PLACE.exec(withoutColours(lines[at + 1]?.[0] ?? ''))?.[1];
    const span = { start: offset + index, end: offset + index + raw.length };
    return { span, severity, text: detached(oneLine(abbreviate(place ? `${line} (${place})` : line, 500))) };
  });
}

export function firstIrLine(text: string, offset: number): Span | undefined {
  const match = IR_LINE.exec(text);
  return match ? { start: offset + match.index, end: offset + match.index + match[0].length } : undefined;
}

const HOW_TO_DUMP = 'slangc a.slang -target hlsl -entry main -dump-ir -o a.hlsl 2> a.slir';

/** Says what the file is and what to do about it, if it is plainly not IR. */
export function whyNotIr(text: string): string | undefined {
  const sample = withoutColours(text.slice(0, SAMPLE_LENGTH));
  if (IR_LINE.test(sample) || /^[ \t\ufeff]*### .*:[ \t]*$/m.test(sample)) return undefined;
  if (sample.includes('\0') || sample.split('\ufffd').length > 8) {
    return IR_LINE.test(sample.replaceAll('\0', ''))
      ? 'This is UTF-16 text without a byte-order mark. Save it as UTF-8.'
      : `This is a binary file, not IR text. Unpack it if it is compressed, or dump the shader with: ${HOW_TO_DUMP}`;
  }
  if (SOURCE_LINE.test(sample)) return `This is shader source, not IR. Dump its IR with: ${HOW_TO_DUMP}`;
  return undefined;
}
