import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { capabilityNames, capabilityNumber } from '../../server/src/target/capabilities';

const RELEASE = '2026.16';
const CAPABILITIES = capabilityNames(RELEASE)
  .sort((a, b) => capabilityNumber(a, RELEASE) - capabilityNumber(b, RELEASE))
  .map((name) => `def ${name};\n`)
  .join('');

const AGREEING = {
  'slang-ir-insts.lua': `local insts = {
    { Type = { { BasicType = { hoistable = true, { Int = {} }, { Float = { struct_name = "FloatType" } } } } } },
    -- { commentedOut = {} },
    { ["and"] = { operands = { { "left" }, { "right", optional = true } } } },
  }
  local other = { { notAnOpcode = {} } }`,
  'slang-capabilities.capdef': `/* def inAComment; */\n${CAPABILITIES}`,
  'slang-profile-defs.h': 'PROFILE(A, cs_6_5, Compute, DX_6_5)\nPROFILE_ALIAS(B, A, sm_6_5)\nP(Vertex, vertex, 450)\n',
};

function checkSlang(files) {
  const checkout = mkdtempSync(join(tmpdir(), 'slir-checkout-'));
  try {
    mkdirSync(join(checkout, 'source/slang'), { recursive: true });
    for (const [name, text] of Object.entries(files)) writeFileSync(join(checkout, 'source/slang', name), text);
    return spawnSync(process.execPath, ['--import', 'tsx', 'scripts/check-slang.ts', checkout], { encoding: 'utf8' });
  } finally {
    rmSync(checkout, { recursive: true });
  }
}

describe('checking the tables against a checkout of Slang', () => {
  it('passes one that has nothing new', () => {
    const { status, stdout } = checkSlang(AGREEING);
    assert.match(stdout, /^3 opcodes: 0 to update[^]*of 2026.16: 0 to update\n3 profiles: 0 to update/);
    assert.equal(status, 0);
  });

  it('lists what is new, moved or renumbered', () => {
    const { status, stdout } = checkSlang({
      'slang-ir-insts.lua': 'local insts = { { TerminatorInst = { { leap = {} }, { discard = {} } } } }',
      'slang-capabilities.capdef': `alias newAlias = hlsl;\n${CAPABILITIES.replace('def hlsl;', 'abstract hlsl;')}`,
      'slang-profile-defs.h': 'PROFILE(A, cs_7_0, Compute, DX_7_0)\n',
    });
    const lines = stdout.split('\n').map((line) => line.trim());
    const expected = [
      'add the terminator leap',
      'discard is among its terminators, but among our instructions',
      'glsl is number 2, not 3',
      `add newAlias, number ${capabilityNames(RELEASE).length + 1}`,
      'add cs_7_0',
    ];
    for (const line of expected) assert.ok(lines.includes(line), line);
    assert.equal(status, 1);
  });

  it('refuses a folder that it cannot read', () => {
    assert.match(checkSlang({}).stderr, /slang-ir-insts\.lua/);
    const { status, stderr } = checkSlang({ ...AGREEING, 'slang-ir-insts.lua': 'return load("insts.json")' });
    assert.match(stderr, /found no opcodes/);
    assert.equal(status, 2);
  });
});
