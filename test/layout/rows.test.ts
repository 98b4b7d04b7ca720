import assert from 'node:assert/strict';
import { rowsOf } from '../../client/src/pages/memory-layout/rows';

const drawn = (ranges, size) =>
  rowsOf(
    ranges.map(([offset, size, label]) => ({ offset, size, label, field: 0 })),
    size,
  ).map(
    ({ offset, count, cells }) =>
      `${offset}×${count} ${cells.map(({ size, bytes }) => `${bytes?.label ?? '-'}${size}`)}`,
  );

describe('the rows of the memory layout page', () => {
  it('split a field at the end of a row, and fill the gaps', () => {
    assert.deepEqual(
      drawn(
        [
          [0, 4, 'a'],
          [12, 12, 'b'],
        ],
        32,
      ),
      ['0×1 a4,-8,b4', '16×1 b8,-8'],
    );
  });

  it('draw a long run as one row', () => {
    assert.deepEqual(drawn([[8, 2 ** 40, 'a']], 2 ** 40 + 8), [
      '0×1 -8,a8',
      `16×${2 ** 36 - 1} a16`,
      `${2 ** 40}×1 a8`,
    ]);
  });
});
