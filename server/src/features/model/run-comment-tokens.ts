/** The words of a `// run:` comment, and what each stands inside. It reads an unfinished comment too. */
import type { Span } from '../../base/diagnostic';
import { LIMITS } from '../../base/limits';

/** An open `word(`, `word{` or bare `[`. */
export interface Bracket {
  readonly word: string | undefined;
  readonly outer: Place;
  readonly depth: number;
}

/** Where a value stands. */
export interface Place {
  /** Undefined for the call itself, and for the expected result. */
  readonly bracket: Bracket | undefined;
  /** How many values come before it in its bracket. */
  readonly index: number;
  /** The name that was written before it, as in `inner: 1`. */
  readonly label?: string;
  readonly isResult: boolean;
}

export interface Word {
  readonly text: string;
  readonly span: Span;
  readonly role: 'function' | 'label' | 'value';
  readonly place: Place;
}

export interface RunCommentWords {
  readonly words: readonly Word[];
  /** Of what would come next. */
  readonly place: Place;
}

/** `content` is what follows `run:`, and starts at `offset`. */
export function readWords(content: string, offset: number): RunCommentWords {
  const words: Word[] = [];
  let place: Place = { bracket: undefined, index: 0, isResult: false };
  let head: string | undefined;
  let angles = 0;
  for (const { 0: token, 1: text, 2: colon, index } of content.matchAll(/(%?[\w.$]+)(\s*:)?|==|\S/g)) {
    if (text !== undefined) {
      const span = { start: offset + index, end: offset + index + text.length };
      words.push({ text, span, role: roleOf(place, colon !== undefined), place });
      if (colon !== undefined) place = { ...place, label: text };
      else if (angles === 0) head = text;
    } else if (token === '<' || token === '>') {
      angles += token === '<' ? 1 : -1;
    } else if (angles === 0) {
      place = placeAfter(token, place, head);
      head = undefined;
      if ((place.bracket?.depth ?? 0) > LIMITS.nesting) break;
    }
  }
  return { words, place };
}

function roleOf({ bracket, isResult }: Place, isLabel: boolean): Word['role'] {
  if (!bracket && !isResult) return 'function';
  return isLabel ? 'label' : 'value';
}

function placeAfter(token: string, place: Place, head: string | undefined): Place {
  const { bracket, index, isResult } = place;
  if (token === '==') return { bracket: undefined, index: 0, isResult: true };
  if (token === ',') return { bracket, index: index + 1, isResult };
  if ('([{'.includes(token)) {
    const depth = (bracket?.depth ?? 0) + 1;
    return { bracket: { word: head, outer: place, depth }, index: 0, isResult };
  }
  return bracket && ')]}'.includes(token) ? bracket.outer : place;
}
