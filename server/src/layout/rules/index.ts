/** The layout rules. To add one, write its file and let `../buffer-rules.ts` choose it. */
export { c } from './c';
export { cuda } from './cuda';
export { d3d } from './d3d';
export { metal, metalArgumentBuffer } from './metal';
export { natural } from './natural';
export { hasNoBindings, type LayoutRules, type RuleName, type SizeAndAlignment } from './rules';
export { scalar } from './scalar';
export { std140 } from './std140';
export { std430 } from './std430';
