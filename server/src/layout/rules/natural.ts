import type { LayoutRules } from './rules';

/** For any-values, bit casts and `sizeOf`: everything is aligned like its scalars, and nothing has tail padding. */
export const natural: LayoutRules = {
  kind: 'rules',
  name: 'natural',
  isForBuffers: false,
  boolSize: 4,
  padsTail: false,
  vector: ({ size, alignment }, count) => ({ size: size * count, alignment }),
  aggregateAlignment: (inner) => inner,
  fieldOffset: (aligned) => aligned,
  storesResources: () => true,
};
