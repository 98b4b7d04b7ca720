import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder, slir } from '../support/cli';
import { clampProgram, clampStream } from '../support/debug-dumps';
import { helper, shade, snapshot, STREAM } from '../support/dumps';

describe('slir diff of two dumps', () => {
  const path = join(scratchFolder(), 'b.slir');
  function diff(a, b, flags = '') {
    writeFileSync(path, b);
    return slir(`diff - ${path}${flags}`, a);
  }
  const first = (a, b, flags = '') => JSON.parse(diff(a, b, ` --json${flags}`).stdout).first;

  it('finds none in numbering, in the order of globals, or in debug information', () => {
    const { status, stdout } = diff(
      snapshot('a', shade(1, 'add') + helper(9)),
      snapshot('a', helper(1) + shade(5, 'add')),
    );
    assert.deepEqual([status, stdout], [0, 'The dumps do not differ in the 1 pair of snapshots compared.\n']);
    const plain = clampStream(255).replace(/^.*Debug.*\n/gm, '');
    assert.equal(first(plain, clampStream(255)), null);
    assert.equal(first(plain, clampStream(255), ' --debug-info').a, 1);
  });

  it('names the first pass after which they differ, and shows how', () => {
    assert.deepEqual(first(clampStream(255), clampStream(256)), { label: 'AFTER simplifyIR', a: 3, b: 3 });
    const { status, stdout } = diff(clampStream(255), clampStream(256));
    assert.equal(status, 1);
    assert.match(
      stdout,
      /^The dumps first differ in AFTER simplifyIR \(snapshot 3\)\.\n.*\n\+ +unconditionalBranch\(%5, 256 : UInt\)\n\? +\^\^\^\n/s,
    );
  });

  it('pairs passes by name and order, and names one that only one dump has', () => {
    const extra = clampStream(7).replace('### AFTER simplifyIR', `${snapshot('AFTER legalize', clampProgram(7))}$&`);
    assert.deepEqual(first(clampStream(255), extra), { label: 'AFTER simplifyIR', a: 3, b: 4 });
    assert.match(
      diff(clampStream(255), extra).stdout,
      /\(snapshots 3 and 4\).*Only \S+b\.slir has snapshot 3 \(AFTER legalize\)/s,
    );
  });

  it('counts the passes of one dump that it has no room to name', () => {
    const many = Array.from({ length: 9 }, (_, at) => snapshot(`AFTER extra${at}`, clampProgram(7))).join('');
    const longer = clampStream(7).replace('### AFTER simplifyIR', `${many}$&`);
    assert.match(diff(clampStream(255), longer).stdout, /snapshot 8 \(AFTER extra5\),? and 3 more\./);
  });

  it('says that a compilation failed, though no snapshot differs', () => {
    const failed = `${STREAM}error[E52004]: cannot emit\n`;
    assert.match(diff(STREAM, failed).stdout, /do not differ.*\nIn \S+b\.slir, slangc reports ".*cannot emit"\.\n$/);
    assert.deepEqual(Object.keys(JSON.parse(diff(failed, STREAM, ' --json').stdout).errors), ['a']);
  });

  it("takes a log's compilations in turn, each with its own modules", () => {
    const log = (limit, last) => clampStream(limit) + snapshot('LOWER-TO-IR', helper(1) + shade(5, last));
    assert.deepEqual(first(log(255, 'add'), log(256, 'sub')), { label: 'AFTER simplifyIR', a: 3, b: 3 });
    assert.equal(first(log(255, 'add'), log(255, 'sub')).label, 'LOWER-TO-IR');
  });

  it('compares the last snapshots, even if no pass of that name is in both', () => {
    assert.deepEqual(first(STREAM, STREAM + snapshot('AFTER more', helper(1))), {
      label: 'AFTER eliminateDeadCode',
      a: 6,
      b: 7,
    });
    assert.deepEqual(first(shade(1, 'add'), shade(1, 'mul')), { label: null, a: 1, b: 1 });
  });

  it('keeps the quotes of a pasted diff in a global that has a new syntax error', () => {
    const pasted = (quote) => snapshot('a', `[unparsed("${quote}")]\nstruct %S : Type { field(%k; Int) }\n`);
    const { stdout } = diff(pasted('one'), pasted('two'));
    assert.match(stdout, /^-\[unparsed\("one"\)\]$.*^\+\[unparsed\("two"\)\]$/ms);
    assert.doesNotMatch(stdout, /\[unparsed\]/);
  });

  it('can be limited to one function', () => {
    assert.equal(first(clampStream(255), clampStream(256), ' --function main'), null);
    assert.match(diff(STREAM, STREAM, ' --function nothing').stderr, /Neither dump has/);
  });

  it('says what is missing from `slir diff FILE 3`', () => {
    const { status, stderr } = slir('diff - 3', STREAM);
    assert.equal(status, 2);
    assert.match(stderr, /Give a second snapshot/);
  });

  it('says when two snapshots of one dump differ only in debug information', () => {
    const moved = snapshot('a', clampProgram()) + snapshot('b', clampProgram().replace('13 : UInt', '12 : UInt'));
    const { stdout, stderr } = slir('diff - 1 2', moved);
    assert.deepEqual([stdout, /only in debug information/.test(stderr)], ['', true]);
  });
});
