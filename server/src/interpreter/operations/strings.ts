/** Strings are known at compile time, so a string's value is its literal. */
import { operandsOf } from '../../ir/opcodes';
import { stringOf } from '../../ir/value';
import { expect, stop } from '../datum';
import type { Operations } from '../operation';
import { fromBits, INT } from '../scalars';

/** The multiplier of the sdbm hash, which is the one that slangc uses. */
const SDBM = 65599;

export const STRINGS: Operations = {
  makeString: (inst, step) => step.valueOf(operandsOf(inst).native),
  getNativeStr: (inst, step) => step.valueOf(operandsOf(inst).string),
  getStringHash(inst, step) {
    const text =
      stringOf(expect(step.valueOf(operandsOf(inst).string), 'static').value) ?? stop('this is not a string');
    // slangc hashes `char`s, whose sign depends on where it was built.
    if (/\P{ASCII}/u.test(text)) stop('the hash of a string that is not ASCII depends on the build of slangc');
    const hash = new TextEncoder().encode(text).reduce<number>((sum, byte) => Math.imul(sum, SDBM) + byte, 0);
    return fromBits(INT, BigInt(hash));
  },
};
