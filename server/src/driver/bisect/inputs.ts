/** Chooses the one input that all snapshots of a program run on. */
import { Refusal } from '../../base/refusal';
import { Stop } from '../../interpreter/datum';
import { buffersOf, type Call } from '../run/call';
import { inexactWords } from '../run/execute';
import type { Returned } from './comparison';
import type { RunInput } from './result';
import { LEAST_ELEMENTS, mostElements, seededWords, type InputShape, type Seeding } from './seeding';

export type GivenBuffer = Call['buffers'][number];

export interface Interface {
  readonly shapes: readonly InputShape[];
  readonly threads: number;
  /** The function's `%name` in the snapshot that this was read from. */
  readonly name: string | undefined;
  /** The program has a `printf`, which a run passes over. */
  readonly prints: boolean;
}

/** How many times longer than the thread group a seeded buffer may get. */
const GROWTH = [1, 4, 16, 64];

const takes = ({ shapes }: Interface, name: string | undefined): boolean =>
  shapes.some((shape) => shape.name === name || shape.alias === name);

/** Names the given buffers as `own` does. Those that only the dump's other programs take are left out. */
export function givenInputs(own: Interface, all: readonly Interface[], given: readonly GivenBuffer[]): RunInput[] {
  const buffers = given.filter(
    ({ name }) => name === undefined || takes(own, name) || !all.some((other) => takes(other, name)),
  );
  try {
    const names = [...buffersOf({ buffers }, own.shapes).keys()];
    return names.map((name, at) => ({ name, words: buffers[at]?.words ?? [], isSeeded: false }));
  } catch (error) {
    throw error instanceof Stop ? new Refusal(`cannot run this: ${error.message}`) : error;
  }
}

/** A float that does not fit the integer it is cast to gives a word in which no change can be seen. */
type Trial = 'fails' | 'overflows a cast' | 'runs';

export function trialOf({ overrun, outputs }: Returned): Trial {
  if (overrun) return 'fails';
  return outputs.flatMap(inexactWords).some(({ cause }) => cause === 'cast') ? 'overflows a cast' : 'runs';
}

/**
 * Seeds what was not given. It takes the shortest buffers on which the shader runs, and integers that
 * use all their bits unless the shader needs small ones.
 */
export async function chooseInputs(
  { shapes, threads }: Interface,
  fixed: readonly RunInput[],
  seed: number,
  tryOn: (inputs: readonly RunInput[]) => Promise<Trial>,
): Promise<RunInput[]> {
  const open = shapes.filter((shape) => mostElements(shape) > 0 && !fixed.some(({ name }) => name === shape.name));
  if (open.length === 0) return [...fixed];
  const inputsFor = (seeding: Seeding): RunInput[] => [
    ...fixed,
    ...open.map((shape) => ({ name: shape.name, words: seededWords(shape, seeding), isSeeded: true })),
  ];
  const shortest = Math.max(LEAST_ELEMENTS, threads);
  for (const factor of GROWTH) {
    const small = { seed, elements: factor * shortest, usesAllBits: false };
    const onSmall = await tryOn(inputsFor(small));
    if (onSmall === 'fails') continue;
    const wide = inputsFor({ ...small, usesAllBits: true });
    return ['runs', onSmall].includes(await tryOn(wide)) ? wide : inputsFor(small);
  }
  return inputsFor({ seed, elements: shortest, usesAllBits: false });
}
