/** Shaders with parameters, before and after linking. */
import { snapshot } from './dumps';

const keys = (...names) => names.map((name) => `let %${name} : _ = key`).join('\n');

/** `c` is at 16 on hlsl and at 32 on spirv. */
export const SETTINGS = `${keys('a', 'b', 'c', 'd')}
struct %Settings : Type { field(%a, Float) field(%b, Vec(Float, 3 : Int)) field(%c, Array(Float, 2 : Int)) field(%d, Bool) }
`;

export const KINDS = { cbuffer: 2, srv: 3, uav: 4, uniform: 8, slot: 9, pushConstant: 11, space: 12, block: 20 };

export const offset = (kind, index, space = undefined) =>
  `offset(${KINDS[kind]} : Int, ${index} : Int${space === undefined ? '' : `, ${space} : Int`})`;

export const size = (kind) => `size(${KINDS[kind]} : Int, 1 : Int)`;

export const varLayout = (typeLayout, ...offsets) => `varLayout(${[typeLayout, ...offsets].join(', ')})`;

export const structLayout = (fields) =>
  `structTypeLayout(${Object.entries(fields)
    .map(([key, layout]) => `structFieldLayout(%${key}, ${layout})`)
    .join(', ')})`;

export const groupLayout = (container, element) => `parameterGroupTypeLayout(${container}, ${element})`;

/** As slangc links it for hlsl, with `settings` at b3 of space 1. */
export const LINKED_SETTINGS = `${SETTINGS}
let %recorded : Void = ${varLayout(
  groupLayout(
    varLayout(`typeLayout(${size('cbuffer')})`, offset('cbuffer', 0)),
    varLayout(
      structLayout({
        a: varLayout('typeLayout', offset('uniform', 0)),
        b: varLayout('typeLayout', offset('uniform', 4)),
        c: varLayout('typeLayout', offset('uniform', 16)),
        d: varLayout('typeLayout', offset('uniform', 36)),
      }),
    ),
  ),
  offset('cbuffer', 3, 1),
)}
[layout(%recorded)]
let %settings : ConstantBuffer(%Settings, DefaultLayout) = global_param
`;

export const unlinked = (text) => snapshot('LOWER-TO-IR', text);
