/** Where a value that was copied out of a generic came from. */
import type { Value } from '../value';

export interface Instance {
  readonly generic: Value;
  readonly args: readonly Value[];
  /** Such as `Box<Float>`. Only what the generic yields has one. */
  readonly label: string | undefined;
}

export const instanceOf = (value: Value): Instance | undefined => value.instance as unknown as Instance | undefined;

export const setInstance = (value: { instance: unknown }, instance: Instance): void => void (value.instance = instance);
