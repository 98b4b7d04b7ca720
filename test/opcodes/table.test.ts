import assert from 'node:assert/strict';
import { Op, opcodeFor, OPCODES } from '../../server/src/ir/opcodes';
import { DEFINITIONS } from '../../server/src/ir/opcodes/families';

const SORTS = 'type|key|block|structure|capability|stage|matrixLayout';
const OPERAND = new RegExp(`^[a-z]\\w*(?:\\?|\\.\\.\\.)?(?:: (?:${SORTS}))?$`);
const ORDER = ['one', 'optional', 'many'];

describe('the opcode table', () => {
  it('describes each opcode in sentences', () => {
    for (const { name, summary } of OPCODES) assert.match(summary, /^[A-Z`s].*\.$/, name);
  });

  it('has well-formed signatures: required operands, then optional ones, then repeats', () => {
    for (const [name, { signature }] of Object.values(DEFINITIONS).flatMap(Object.entries)) {
      for (const operand of signature ? signature.split(', ') : []) assert.match(operand, OPERAND, name);
    }
    for (const { name, operands } of OPCODES) {
      const ranks = operands.map(({ count }) => ORDER.indexOf(count));
      assert.deepEqual(ranks, ranks.toSorted(), name);
      assert.equal(new Set(operands.map((operand) => operand.name)).size, operands.length, name);
    }
  });

  it('gives each spelling to one opcode', () => {
    const spellings = OPCODES.flatMap(({ name, olderSpellings }) => [name, ...olderSpellings]);
    assert.equal(new Set(spellings).size, spellings.length);
    assert.deepEqual(['Out', 'InOut', 'Ref', 'ConstRef'].map(opcodeFor), [
      Op.OutParam,
      Op.BorrowInOutParam,
      Op.RefParam,
      Op.BorrowInParam,
    ]);
  });
});
