/**
 * A dump inside a log: a prefix on each line, such as a timestamp, `> ` or `1>`, or PowerShell's error record.
 * What the log added is blanked and not removed, so that every offset stays that of the file.
 */
import { withoutColours } from '../base/text';
import { CTEST_STATUS, JOB_PREFIX } from './jobs';

/** A blanked prefix is spaces and then this, which tells the lexer where the dump's own margin is. */
const MARGIN = '\f';

const blank = (text: string): string => (text === '' ? '' : MARGIN.padStart(text.length));

/** Removes what `LogFilter` blanked. */
export const withoutBlanks = (text: string): string => text.replace(/^ *\f/gm, '');

/** Also removes the lines that held nothing else. */
export const withoutBlankedLines = (text: string): string => text.replace(/^ *\f(?:\r?\n)?/gm, '');

const MAX_PREFIX = 200;

/** Only slangc's own labels count after a prefix, since other text may end in `### word:` too. */
const HEADER = /^### (?:(?:AFTER|BEFORE) [\w:-]+|[A-Z][A-Z -]+[A-Z]):\s*$/;

/** A name or a comment: the line is IR that mentions a header. */
const NOT_A_PREFIX = /%\w|(?:^|\s)\/\/|#$/;

const isLogHeader = (prefix: string, rest: string): boolean =>
  prefix.length <= MAX_PREFIX && HEADER.test(withoutColours(rest)) && !NOT_A_PREFIX.test(prefix);

/** Part of a line of IR. A log's prefix ends in a separator. */
const CUT_LINE = /^(?!.*(?:^|\s)\/\/)(?=.*%\w|\s*\[\w+\((?!.*\].)|.*[\w%("[]$)/;
const MAX_CUT_LINE = 500;

/** When slangc is killed in mid-line, the next compilation's header follows on that line. */
const isCutLine = (before: string): boolean => before.length <= MAX_CUT_LINE && CUT_LINE.test(withoutColours(before));

/** The last marker before `offset` opens a snapshot. With none, that is as it `wasOpen` at the start of the text. */
function isOpenAt(text: string, offset: number, wasOpen: boolean): boolean {
  const marker = offset > 0 ? text.lastIndexOf('###', offset - 1) : -1;
  return marker < 0 ? wasOpen : /^### \w/.test(text.slice(marker, marker + 5));
}

interface Header {
  readonly lineStart: number;
  /** Empty in a clean dump. */
  readonly prefix: string;
  readonly nextLine: number;
}

function* findHeaders(text: string, wasOpen: boolean): Generator<Header> {
  let nextLine: number;
  for (let at = text.indexOf('### '); at >= 0; at = text.indexOf('### ', nextLine)) {
    const lineStart = text.lastIndexOf('\n', at) + 1;
    nextLine = text.indexOf('\n', at) + 1 || text.length;
    const prefix = text.slice(lineStart, at);
    const rest = text.slice(at, nextLine);
    if (prefix === '' || withoutColours(prefix).trim() === '') yield { lineStart, prefix: '', nextLine };
    else if (
      isLogHeader(prefix, rest) ||
      (HEADER.test(rest) && isCutLine(prefix) && isOpenAt(text, lineStart, wasOpen))
    )
      yield { lineStart, prefix, nextLine };
  }
}

/** Words that change from one line of a log to the next. */
const VARYING_WORDS = [
  'Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec',
  'Mon|Tue|Wed|Thu|Fri|Sat|Sun',
  'AM|PM',
  'TRACE|DEBUG|INFO|WARNING|WARN|ERROR|trace|debug|info|warning|warn|error|Trace|Debug|Info|Warning|Warn|Error',
];

/** A group in brackets or a run of other characters, and the white space after it. */
const FIELD = /(\[[^\]]*\]|[^\s>[]*>|[^\s>[]+|\[)(\s*)/g;
const PIECE = /(\b(?=[a-f]*\d)[\da-f]{7,}\b)|( *\d+(?:[.,]\d+)*)|([A-Za-z]+)|( +)|[^]/g;
const COLOUR = String.raw`\x1b\[[\d;]{0,20}m`;
const LEAD = String.raw`(?:[ \t]|${COLOUR}){0,40}`;

function piecePattern(piece: string, hash?: string, number?: string, word?: string, spaces?: string): string {
  if (hash) return String.raw`[\da-f]{1,64}`;
  if (number) return String.raw` {0,12}\d{1,20}(?:[.,]\d{1,20}){0,4}`;
  if (spaces) return ' {0,12}';
  if (!word) return `\\u${piece.charCodeAt(0).toString(16).padStart(4, '0')}`;
  const choices = VARYING_WORDS.find((each) => each.split('|').includes(word));
  return choices ? `(?:${choices})` : word;
}

/** A pattern for each field of a prefix, in which any number stands for any other. */
function fieldPatterns(prefix: string): string[] {
  const plain = prefix.replace(new RegExp(COLOUR, 'g'), ' ');
  return [...plain.matchAll(FIELD)].map(([, field = '', space]) => {
    const boundary = /\w$/.test(field) ? String.raw`\b` : '';
    return `${LEAD}${field.replace(PIECE, piecePattern)}${boundary}(?:${space})?`;
  });
}

/** GitHub Actions and Azure Pipelines put this before a compiler's message. */
const MESSAGE_MARK = String.raw`##\[(?:error|warning)\]`;

/** Matches as many fields as a line shares with `prefix`. A header may follow more than the other lines do. */
function prefixPattern(prefix: string): RegExp | undefined {
  const [first, ...rest] = fieldPatterns(prefix);
  if (first === undefined) return undefined;
  const optionalRest = rest.reduceRight((inner, field) => `(?:${field}${inner})?`, '');
  return new RegExp(`^${first}${optionalRest}(?: ?${COLOUR})?(?:${MESSAGE_MARK})?`, 'gm');
}

/** If the prefix names a parallel job, this matches the lines of the others. */
function otherJobsPattern(prefix: string, followingText: string): RegExp | undefined {
  const [, lead = '', job] = JOB_PREFIX.exec(prefix) ?? [];
  if (job === undefined) return undefined;
  const start = `^${fieldPatterns(lead).join('')} {0,12}`;
  if (!new RegExp(start + job, 'm').test(followingText)) return undefined;
  return new RegExp(String.raw`${start}(?:(?!${job})\d+${job.at(-1)}|${CTEST_STATUS}).*`, 'gm');
}

/** How much of a text with no header is read to guess its prefix. */
export const SAMPLE_LENGTH = 16 * 1024;
const FIRST_WORDS = /(?:\b(?:let|func|generic|struct|witness_table|block)[ \t]+%\w|\berror\[E\d+\]: )/;

/** For text with no header: what stands before its first instruction, if most lines from there on start alike. */
function guessPrefix(text: string): string | undefined {
  const lines = text.slice(0, SAMPLE_LENGTH).split('\n');
  const at = lines.findIndex((line) => FIRST_WORDS.test(line) && !/^\s*(?:\/\/|#(?!\d))/.test(line));
  const line = lines[at];
  if (line === undefined) return undefined;
  const prefix = line
    .slice(0, line.search(FIRST_WORDS))
    .replace(/\{\d+\}\s*$/, '')
    .trimEnd();
  if (prefix === '' || prefix.length > MAX_PREFIX || NOT_A_PREFIX.test(prefix) || /["@]\w/.test(prefix)) return '';

  const pattern = new RegExp(`^${fieldPatterns(prefix).join('')}`);
  const following = lines.slice(at, at + 20).filter((each) => each.trim() !== '');
  const alike = following.filter((each) => pattern.test(each));
  // Decorations, as in `[export] func %f`, have the form of a prefix, but never stand before a brace.
  const isDecorations = /^\s*\[[a-z]\w*[(\]]/i.test(prefix) && !alike.some((each) => /\] *[{}]\s*$/.test(each));
  return alike.length > 1 && alike.length > following.length / 2 && !isDecorations ? `${prefix} ` : '';
}

/** Windows PowerShell follows the first line of standard error with a position, the command, and two properties. */
const ERROR_RECORD_END = /FullyQualifiedErrorId : NativeCommandError.*(?:\r?\n[ \f]*(?=\r?\n))?/g;
const ERROR_RECORD_LENGTH = 2000;
const PROGRAM = /^[ \f]*(?:[\w.:\\/-]+|.*\.exe) : /;

export const endsErrorRecord = (text: string): boolean => text.search(ERROR_RECORD_END) >= 0;

function blankErrorRecords(text: string): string {
  let result = '';
  let done = 0;
  for (const match of text.matchAll(ERROR_RECORD_END)) {
    const from = Math.max(done, match.index - ERROR_RECORD_LENGTH);
    const end = match.index + match[0].length;
    const lines = text.slice(from, end).split('\n');
    const command = lines.findIndex((line) => /^[ \f]*\+ /.test(line));
    if (command < 2) continue;
    const first = lines.slice(0, command - 1);
    const programAt = first.findLastIndex((line) => PROGRAM.test(line));
    const kept = first.map((line, at) => (at === programAt ? line.replace(PROGRAM, blank) : line));
    const record = lines.slice(command - 1).map((line) => line.replace(/.*/, blank));
    result += text.slice(done, from) + [...kept, ...record].join('\n');
    done = end;
  }
  return result + text.slice(done);
}

/** Cleans a text, given whole or in runs of lines. Each snapshot's header shows the prefix of the lines after it. */
export class LogFilter {
  /** Something has been blanked. */
  isLog = false;
  private isOpen = false;
  private prefix: string | undefined;
  private pattern: RegExp | undefined;
  private otherJobs: RegExp | undefined;

  /** For one snapshot that is known to start with its header. That shows the prefix, even if its label is not slangc's. */
  cleanSnapshot(text: string): string {
    const prefix = text.slice(0, Math.max(0, text.indexOf('### ')));
    this.isOpen = true;
    if (withoutColours(prefix).trim() !== '' && prefix.length <= MAX_PREFIX) this.use(prefix);
    return this.clean(text);
  }

  clean(text: string): string {
    const headers = [...findHeaders(text, this.isOpen)];
    this.isOpen = isOpenAt(text, text.length, this.isOpen);
    const isStart = this.prefix === undefined;
    if (isStart) this.use(headers[0]?.prefix ?? guessPrefix(text));
    const hasPrefixes = this.pattern !== undefined || headers.some(({ prefix }) => prefix !== '');
    const mayHaveRecord = hasPrefixes || (isStart && text.slice(0, SAMPLE_LENGTH).includes('NativeCommandError'));
    if (!mayHaveRecord) return text;

    const parts = [this.cleanLines(text.slice(0, headers[0]?.lineStart))];
    headers.forEach(({ lineStart, prefix, nextLine }, at) => {
      const lines = text.slice(nextLine, headers[at + 1]?.lineStart);
      const shown = isCutLine(prefix) ? this.prefixAfterCut(lines) : prefix;
      this.use(shown);
      this.otherJobs = otherJobsPattern(shown, lines);
      parts.push(blank(prefix), text.slice(lineStart + prefix.length, nextLine), this.cleanLines(lines));
    });
    const cleaned = blankErrorRecords(parts.join(''));
    this.isLog ||= cleaned !== text;
    return cleaned;
  }

  /** A cut line shows none. The one in force goes on, but a snapshot that is read by itself has only its own lines. */
  private prefixAfterCut(lines: string): string {
    return (this.pattern ? this.prefix : guessPrefix(lines)) ?? '';
  }

  private use(prefix: string | undefined): void {
    if (prefix !== this.prefix) this.pattern = prefix && !isCutLine(prefix) ? prefixPattern(prefix) : undefined;
    this.prefix = prefix;
  }

  private cleanLines(lines: string): string {
    let own = lines;
    if (this.otherJobs) {
      const close = lines.indexOf('###');
      const end = close < 0 ? lines.length : close;
      own = lines.slice(0, end).replace(this.otherJobs, blank) + lines.slice(end);
      if (close >= 0) this.otherJobs = undefined;
    }
    return this.pattern ? own.replace(this.pattern, blank) : own;
  }
}
