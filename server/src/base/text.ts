/** Small helpers for the words of messages, and for text that came from a file. */
import ansiRegex from 'ansi-regex';
import { distance } from 'fastest-levenshtein';

export const plural = (count: number, noun: string, nouns = `${noun}s`): string =>
  `${count} ${count === 1 ? noun : nouns}`;

export const bytes = (count: number): string => plural(count, 'byte');

/** `1,000`. The first call loads locale data, which is slow, so call it only when a message is needed. */
export const grouped = (count: number): string => count.toLocaleString('en-US');

export const abbreviate = (text: string, length: number): string =>
  text.length <= length ? text : `${text.slice(0, length - 1)}…`;

/** `a, b and c`. British English has no comma before the last word. */
export const listed = (words: readonly string[], conjunction: 'and' | 'or' = 'and'): string =>
  new Intl.ListFormat('en-GB', { type: conjunction === 'and' ? 'conjunction' : 'disjunction' }).format(words);

/** `a, b and 3 more`. One word more takes no more room than its count would. */
export const listedUpTo = (words: readonly string[], count: number): string =>
  listed(words.length > count + 1 ? [...words.slice(0, count), `${words.length - count} more`] : words);

/** Pads each cell to the width of its column. */
export function aligned(rows: readonly (readonly string[])[], isRight: (column: number) => boolean): string[][] {
  const widths: number[] = [];
  for (const row of rows) row.forEach((cell, column) => (widths[column] = Math.max(widths[column] ?? 0, cell.length)));
  return rows.map((row) => widths.map((width, at) => (row[at] ?? '')[isRight(at) ? 'padStart' : 'padEnd'](width)));
}

/** The candidates closest to `word`, best first, ignoring case. */
export function nearest(word: string, candidates: Iterable<string>, maxDistance: number): string[] {
  const lower = word.toLowerCase();
  const scored: [string, number][] = [];
  for (const candidate of candidates) {
    if (Math.abs(candidate.length - word.length) > maxDistance) continue;
    const score = distance(lower, candidate.toLowerCase());
    if (score <= maxDistance) scored.push([candidate, score]);
  }
  scored.sort((a, b) => a[1] - b[1]);
  return scored.slice(0, 3).map(([candidate]) => candidate);
}

export const words = (text: string): string[] => text.trim().split(/\s+/);

/** `%a2` comes before `%a10`. */
export const compareNames = (a: string, b: string): number => a.localeCompare(b, 'en', { numeric: true });

export const didYouMean = (candidates: readonly string[]): string =>
  candidates.length > 0 ? ` Did you mean ${listed(candidates, 'or')}?` : '';

/** A reason may end in a question of its own. */
export const withFullStop = (text: string): string => (text.endsWith('?') ? text : `${text}.`);

/** A carriage return alone ends a line, as it does in an editor. Offsets stay the same. */
export const withLineFeeds = (text: string): string => (text.includes('\r') ? text.replace(/\r(?!\n)/g, '\n') : text);

const TERMINAL_CODE = ansiRegex();

/** Drops the codes that colour a log. One that carries text, such as a window title, stays for `printable` to show. */
export const withoutColours = (text: string): string =>
  text.replace(TERMINAL_CODE, (code) => (code.startsWith('\x1b[') ? '' : code));

/* eslint-disable no-control-regex -- control characters are the subject here */
/** Spells out what a terminal would obey or reorder. Tabs and line feeds stay. */
export const printable = (text: string): string =>
  text.replace(
    /[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
/* eslint-enable no-control-regex */

export const oneLine = (text: string): string =>
  /[^ -~]/.test(text) ? printable(text).replace(/[\t\n\u2028\u2029]/g, ' ') : text;

/** V8 makes a long substring a view of its parent, which would keep a whole old document alive. */
export const detached = (text: string): string => (text.length < 13 ? text : ` ${text}`.slice(1));

const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t' };

/** The characters that a quoted literal stands for. Runs of octal or hex escapes are UTF-8 bytes. */
export function unquote(literal: string): string {
  const body = literal.slice(1, -1);
  if (!body.includes('\\')) return body;
  return body.replace(/((?:\\[0-3][0-7]{2}|\\x[\da-f]{2})+)|\\(.)/gi, (_, run?: string, single = '') => {
    if (run === undefined) return ESCAPES[single] ?? single;
    const codes = run.split('\\').slice(1);
    const values = codes.map((code) => (/^x/i.test(code) ? parseInt(code.slice(1), 16) : parseInt(code, 8)));
    return new TextDecoder().decode(Uint8Array.from(values));
  });
}
