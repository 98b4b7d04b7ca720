import { Op } from '../../ir/opcodes';
import { c } from './c';
import { nextPowerOfTwo, roundUp, type LayoutRules } from './rules';

export const cuda: LayoutRules = {
  ...c,
  name: 'CUDA',
  vector(element, count) {
    const size = element.size * count;
    // CUDA has only pairs of halves, so Slang builds the longer vectors from those.
    if (element.op === Op.Half && count > 2) return { size: roundUp(size, 4), alignment: 4 };
    return { size, alignment: count === 3 ? element.alignment : Math.min(nextPowerOfTwo(size), 16) };
  },
};
