import { roundUp, type LayoutRules } from './rules';
import { scalar } from './scalar';

const REGISTER = 16;

/** A D3D constant buffer is a row of registers. An aggregate starts a new one, and so does a field that would straddle two. */
export const d3d: LayoutRules = {
  ...scalar,
  name: 'D3D',
  aggregateAlignment: (inner) => Math.max(inner, REGISTER),
  fieldOffset: (aligned, size) => ((aligned % REGISTER) + size > REGISTER ? roundUp(aligned, REGISTER) : aligned),
};
