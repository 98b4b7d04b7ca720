/** Finds the `// run:` comments of a text, whether they stand alone on a line or after code. */
import type { Span } from '../../base/diagnostic';

export interface RunCommentPlace {
  /** From `//` to the end of the line. */
  readonly span: Span;
  /** What follows `run:`, up to a further `//` remark. */
  readonly content: Span;
}

/** Strings are matched only so that a `//` inside one starts no comment. */
const STRING_OR_COMMENT = /"(?:[^"\\\n]|\\.)*"?|\/\/.*/g;

/** `text` starts at `offset` in its file. Malformed and unfinished comments are found too. */
export function locateRunComments(text: string, offset = 0): RunCommentPlace[] {
  const places: RunCommentPlace[] = [];
  for (const { index: lineStart, 0: line } of linesWithRun(text)) {
    const comment = [...line.matchAll(STRING_OR_COMMENT)].at(-1);
    const opening = comment && /^\/\/[ \t]*run:/.exec(comment[0]);
    if (!comment || !opening) continue;
    const start = offset + lineStart + comment.index;
    const remark = comment[0].indexOf('//', opening[0].length);
    const end = start + comment[0].length;
    places.push({
      span: { start, end },
      content: { start: start + opening[0].length, end: remark < 0 ? end : start + remark },
    });
  }
  return places;
}

const linesWithRun = (text: string): Iterable<RegExpExecArray> =>
  text.includes('run:') ? text.matchAll(/^.*run:.*/gm) : [];
