import { c } from './c';
import { nextPowerOfTwo, type LayoutRules } from './rules';

/** A vector of three takes the space of one of four. */
export const metal: LayoutRules = {
  ...c,
  name: 'Metal',
  vector(element, count) {
    const size = nextPowerOfTwo(element.size * count);
    return { size, alignment: size };
  },
  storesResources: () => false,
};

/** A parameter block is an argument buffer, which on tier 2 hardware holds its resources by address. */
export const metalArgumentBuffer: LayoutRules = { ...metal, storesResources: () => true };
