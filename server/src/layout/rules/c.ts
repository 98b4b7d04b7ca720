import { hasNoBindings, type LayoutRules } from './rules';
import { scalar } from './scalar';

/** What a C compiler does, with a vector as an array. */
export const c: LayoutRules = {
  ...scalar,
  name: 'C',
  boolSize: 1,
  padsTail: true,
  storesResources: (target) => hasNoBindings(target) || target.name === 'metal',
};
