import { nextPowerOfTwo, type LayoutRules } from './rules';
import { scalar } from './scalar';

/** A vector of three is aligned like one of four, but the next field may use the fourth place. */
export const std430: LayoutRules = {
  ...scalar,
  name: 'std430',
  padsTail: true,
  vector: ({ size }, count) => ({ size: size * count, alignment: nextPowerOfTwo(size * count) }),
};
