import type { LayoutRules } from './rules';
import { std430 } from './std430';

export const std140: LayoutRules = { ...std430, name: 'std140', aggregateAlignment: (inner) => Math.max(inner, 16) };
