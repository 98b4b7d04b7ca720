/** Holds each rule against a model that is written from the APIs' own descriptions, and imports nothing of ours. */
import assert from 'node:assert/strict';
import fc from 'fast-check';
import { specialize } from '../../server/src/driver/layout/specialized';
import { matrixOffset } from '../../server/src/layout/layout';
import { c, cuda, d3d, metal, natural, scalar, std140, std430 } from '../../server/src/layout/rules';
import { configurationFor, parse } from '../support/ir';
import { anyBufferStruct, FIELD_KEYS, structText } from './random-buffers';

const WIDTHS = { UInt8: 1, Int16: 2, Half: 2, Float: 4, UInt: 4, Double: 8, UInt64: 8 };

/** Walks a cursor through memory, and notes the address of each scalar. It computes no sizes and no strides. */
function model(root, rule, matrixLayout) {
  const widthOf = (name) => WIDTHS[name] ?? (['C', 'Metal', 'CUDA'].includes(rule) ? 1 : 4);
  const isByColumns = ({ order }) => order === 2 || (order === 0 && matrixLayout === 'column');
  const lineOf = (type) => ({ scalar: type.scalar, lanes: isByColumns(type) ? type.rows : type.columns });

  function alignmentOf(type) {
    const parts = type.fields ?? (type.element && [type.element]) ?? (type.rows && [lineOf(type)]);
    if (parts) return Math.max(rule === 'std140' || rule === 'D3D' ? 16 : 1, ...parts.map(alignmentOf));
    const width = widthOf(type.scalar);
    const { lanes = 1 } = type;
    if (['std140', 'std430', 'Metal'].includes(rule)) return width * [1, 2, 4, 4][lanes - 1];
    if (rule !== 'CUDA') return width;
    if (type.scalar === 'Half') return lanes === 1 ? 2 : 4;
    return Math.min(16, width * [1, 2, 1, 4][lanes - 1]);
  }

  const addresses = new Map();
  let cursor = 0;
  const skipTo = (alignment) => {
    while (cursor % alignment !== 0) cursor++;
  };

  function putVector(type, nameOf) {
    const width = widthOf(type.scalar);
    const { lanes = 1 } = type;
    if (rule === 'D3D' && cursor >> 4 !== (cursor + width * lanes - 1) >> 4) skipTo(16);
    for (let lane = 0; lane < lanes; lane++, cursor += width) addresses.set(nameOf(lane), cursor);
    if (lanes === 3 && (rule === 'Metal' || (rule === 'CUDA' && type.scalar === 'Half'))) cursor += width;
  }

  function put(type, path) {
    const alignment = alignmentOf(type);
    skipTo(alignment);
    if (type.scalar && !type.rows) return putVector(type, (lane) => (type.lanes ? `${path}[${lane}]` : path));
    type.fields?.forEach((field, at) => put(field, `${path}.f${at}`));
    for (let at = 0; at < (type.count ?? 0); at++) {
      skipTo(alignment);
      put(type.element, `${path}[${at}]`);
    }
    for (let at = 0; type.rows && at < (isByColumns(type) ? type.columns : type.rows); at++) {
      skipTo(alignment);
      putVector(lineOf(type), (lane) => (isByColumns(type) ? `${path}[${lane}][${at}]` : `${path}[${at}][${lane}]`));
    }
    if (!['natural', 'scalar', 'D3D'].includes(rule)) skipTo(alignment);
  }

  put(root, '');
  return { addresses, size: cursor, alignment: alignmentOf(root) };
}

function addressesIn(layout, offset = 0, path = '', found = new Map()) {
  if (layout.kind === 'scalar') found.set(path, offset);
  for (const field of layout.fields ?? [])
    addressesIn(field.layout, offset + field.offset, `${path}.${field.name}`, found);
  for (let at = 0; at < (layout.count ?? 0); at++)
    addressesIn(layout.element, offset + at * layout.stride, `${path}[${at}]`, found);
  for (let row = 0; row < (layout.rows ?? 0); row++) {
    for (let column = 0; column < layout.columns; column++)
      found.set(`${path}[${row}][${column}]`, offset + matrixOffset(layout, row, column, 'stored'));
  }
  return found;
}

describe('layout rules', () => {
  for (const rules of [natural, scalar, c, std430, std140, d3d, metal, cuda]) {
    it(`put every scalar where the model of ${rules.name} does`, () => {
      fc.assert(
        fc.property(anyBufferStruct, fc.constantFrom('row', 'column'), (struct, matrixLayout) => {
          const text = `${FIELD_KEYS}\n${structText(struct, '%S')}`;
          const { module, layouts } = specialize(parse(text), configurationFor(text, { matrixLayout }));
          const layout = layouts.of(module.globals.at(-1), rules);
          const { size, alignment } = layout;
          assert.deepEqual(
            { addresses: addressesIn(layout), size, alignment },
            model(struct, rules.name, matrixLayout),
          );
        }),
        { seed: 13, numRuns: 200 },
      );
    });
  }
});
