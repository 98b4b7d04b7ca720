/** Positions are checked as they arrive: a loop over the text from a fractional or missing offset would never end. */
import { ErrorCodes, ResponseError, type Position, type Range } from 'vscode-languageserver';

const isCount = (value: unknown): boolean => Number.isInteger(value) && (value as number) >= 0;

export function isPosition(value: unknown): value is Position {
  const { line, character } = (value ?? {}) as Partial<Position>;
  return isCount(line) && isCount(character);
}

export function isRange(value: unknown): value is Range {
  const { start, end } = (value ?? {}) as Partial<Range>;
  return isPosition(start) && isPosition(end);
}

const POSITION = 'a line and a character, each a whole number from 0';

export function validPosition(value: unknown): Position {
  if (!isPosition(value)) throw new ResponseError(ErrorCodes.InvalidParams, `A position must have ${POSITION}.`);
  return value;
}

function validRange(value: unknown): Range {
  if (!isRange(value))
    throw new ResponseError(ErrorCodes.InvalidParams, `The start and the end of a range must have ${POSITION}.`);
  return value;
}

/** Checks each position of a request as its handler reads it, which catches a missing one too. */
export function withValidPositions<Params extends object>(params: Params): Params {
  return new Proxy(params, {
    get(target, key) {
      const value: unknown = Reflect.get(target, key);
      if (key === 'position') return validPosition(value);
      if (key === 'range' || key === 'selectionRange') return validRange(value);
      if (key === 'positions') return (Array.isArray(value) ? value : [undefined]).map(validPosition);
      return value;
    },
  });
}
