/** A text in the pieces that it was read in. Joining those of every snapshot would copy the whole dump. */

export type Pieces = readonly string[];

const lengthOf = (pieces: Pieces): number => pieces.reduce((sum, { length }) => sum + length, 0);

/** The two may be cut at different places. */
export function haveSameText(first: Pieces, second: Pieces): boolean {
  if (lengthOf(first) !== lengthOf(second)) return false;
  let next = 0;
  let other = '';
  for (let piece of first) {
    while (piece !== '') {
      other ||= second[next++] as string;
      const length = Math.min(piece.length, other.length);
      if (piece.slice(0, length) !== other.slice(0, length)) return false;
      piece = piece.slice(length);
      other = other.slice(length);
    }
  }
  return true;
}
