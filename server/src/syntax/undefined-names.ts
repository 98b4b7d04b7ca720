/** Tells from a snapshot's text alone, before anything is built for each name, that too many of them are undefined. */
import { LIMITS } from '../base/limits';
import { grouped } from '../base/text';

const USED = 1;
const DEFINED = 2;

/** `%a,` */
const SHORTEST_USE = 3;
const STRING_OR_COMMENT = /"(?:[^"\\\n]|\\.){0,1000}"|(?:"|\/\/|#).*/g;
const WORD_PART = Uint8Array.from({ length: 128 }, (_, at) => Number(/\w/.test(String.fromCharCode(at))));

/** As an operand, a type or a callee. A name in any other place may be a definition. */
function isUse(text: string, start: number, end: number): boolean {
  const next = text[end];
  if (next === ',' || next === ')') return true;
  return next === '(' ? text.startsWith('call ', start - 5) : text[start - 2] === ':' && text[start - 1] === ' ';
}

/** Names are told apart by their hashes, so the count may be a little low, and is never high. */
function countUndefined(text: string): number {
  const slots = new Uint8Array(2 ** Math.ceil(Math.log2(text.length / 2 + 1)));
  const shift = Math.clz32(slots.length) + 1;
  let count = 0;
  for (let start = text.indexOf('%'); start >= 0; start = text.indexOf('%', start + 1)) {
    let end = start + 1;
    let hash = 0;
    for (; end < text.length; end++) {
      const character = text.charCodeAt(end);
      if (character > 127 || WORD_PART[character] === 0) break;
      hash = Math.imul(hash ^ (hash >>> 15) ^ character, 0x9e3779b1);
    }
    const slot = hash >>> shift;
    const before = slots[slot] as number;
    const after = (slots[slot] = before | (isUse(text, start, end) ? USED : DEFINED));
    count += Number(after === USED) - Number(before === USED);
  }
  return count;
}

export const tooManyUndefinedNames = (): string =>
  `This snapshot uses over ${grouped(LIMITS.undefinedNames)} names that it does not define, which is the limit, and is not read.`;

export function hasTooManyUndefinedNames(text: string): boolean {
  const isOver = (part: string): boolean =>
    part.length > SHORTEST_USE * LIMITS.undefinedNames && countUndefined(part) > LIMITS.undefinedNames;
  return isOver(text) && isOver(text.replace(STRING_OR_COMMENT, ''));
}
