import assert from 'node:assert/strict';
import { milestonesOf, versionsNamed } from '../../server/src/driver/diff/follow';
import { traceLineage } from '../../server/src/driver/diff/lineage';
import { bytesInMemory } from '../../server/src/driver/dump/bytes';
import { dumpInFile } from '../../server/src/driver/dump/dump';
import { snapshot } from '../support/dumps';

const func = (name, hint, body, type = 'Func(Int)') =>
  `[nameHint("${hint}")]\nfunc %${name} : ${type}\n{\nblock %${name}_entry:\n${body}\nreturn_val(0 : Int)\n}\n`;
const main = (body) => func('main', 'main', body);

const lineageOf = async (passes, options = {}) =>
  traceLineage(await dumpInFile(bytesInMemory(Buffer.from(passes.map((pass) => snapshot(...pass)).join('')))), options);

const rowsOf = (starts) =>
  milestonesOf(starts).map(({ index, event, selector, note }) => `${index} ${note ?? `${selector.name} ${event}`}`);

/** The editor's whole lineage and the command's short one must agree. */
async function follow(name, ...passes) {
  const rows = rowsOf(versionsNamed(await lineageOf(passes), { name }));
  assert.deepEqual(rowsOf(versionsNamed(await lineageOf(passes, { onlyFor: name }), { name })), rows);
  return rows;
}

describe('following a function through the passes', () => {
  it('tells apart those that share a hint, even as their names shift', async () => {
    const pack = (name, type, op) => func(name, 'pack', `${op}(1 : Int)`, `Func(${type})`);
    const lineage = await lineageOf([
      ['AFTER a', pack('pack', 'Int', 'neg') + pack('pack1', 'Float', 'neg') + pack('pack2', 'Bool', 'neg')],
      ['AFTER b', pack('pack', 'Float', 'not') + pack('pack1', 'Bool', 'not')],
      ['AFTER c', pack('pack', 'Bool', 'not')],
    ]);
    const events = (index, name) => rowsOf([lineage[index - 1].get(name)]).map((row) => row.replace(/ .* /, ' '));
    assert.deepEqual(events(1, '%pack'), ['1 appears', '2 vanishes']);
    assert.deepEqual(events(2, '%pack'), ['1 appears', '2 changes', '3 vanishes']);
    assert.deepEqual(events(3, '%pack'), ['1 appears', '2 changes']);
  });

  it('keeps no version for a pass that leaves a function alone, if it is for one name', async () => {
    const passes = Array.from({ length: 30 }, (_, at) => [
      `AFTER pass${at}`,
      main(`neg(${at} : Int)`) + func(`idle${at}`, 'idle', at < 20 ? '' : 'not(1 : Int)'),
    ]);
    const lineage = await lineageOf(passes, { onlyFor: 'idle' });
    assert.deepEqual(
      lineage.flatMap((versions, at) => (versions.size > 1 ? at + 1 : [])),
      [1, 21, 30],
    );
    for (const name of ['idle', '%idle7'])
      assert.deepEqual(await follow(name, ...passes), ['1 idle appears', '21 idle changes']);
  });

  it('goes from the module that defines it into the linked program', async () => {
    const lit = (body) => `[export("_S3lit")]\n${func('lit', 'lit', body)}`;
    const rows = await follow(
      '_S3lit',
      ['LOWER-TO-IR', lit('neg(1 : Int)')],
      ['LOWER-TO-IR', main('')],
      ['AFTER link', main('') + lit('neg(1 : Int)')],
      ['AFTER fold', main('') + lit('')],
    );
    assert.deepEqual(rows, ['1 lit appears', '4 lit changes']);
  });

  it('takes each program from its own modules', async () => {
    const compile = (body) => [
      ['LOWER-TO-IR', main(body)],
      ['AFTER link', main(body)],
    ];
    const rows = await follow('main', ...compile('neg(1 : Int)'), ...compile('not(1 : Int)'));
    assert.deepEqual(rows, ['1 main appears', '3 main appears']);
  });

  it('goes into its specializations, and not those of an overload', async () => {
    const generic = (name, linkage) =>
      `[export("${linkage}")]\ngeneric %${name} : Generic\n{\nblock %${name}_b:\n${func(`${name}_f`, 'max', '')}return_val(%${name}_f)\n}\n`;
    const generics = generic('g', '_Sa') + generic('h', '_Sb');
    const instance = (name, linkage) => `[export("${linkage}G${'0f'.repeat(20)}")]\n${func(name, 'max', '')}`;
    const rows = await follow(
      '_Sa',
      ['AFTER a', generics],
      ['AFTER specializeModule', generics + instance('max', '_Sa') + instance('max1', '_Sb')],
    );
    assert.deepEqual(rows, ['1 max : Func(Int) appears', '2 specialization of max : Func(Int)']);
  });

  it('goes into its derivatives, and on through their own changes', async () => {
    const f = func('f', 'f', '');
    const rows = await follow(
      'f',
      ['AFTER a', f],
      ['AFTER b', f + func('d', 's_bwdProp_s_fwd_f', 'neg(1 : Int)') + func('e', 's_fwd_g', '')],
      ['AFTER c', func('d', 's_bwdProp_s_fwd_f', '')],
    );
    assert.deepEqual(rows, ['1 f appears', '2 derivative of f', '3 f vanishes', '3 s_bwdProp_s_fwd_f changes']);
  });

  it('goes into the callers that it is inlined into, also by way of another function', async () => {
    const body = 'neg(1 : Int) not(2 : Int)';
    const before = func('leaf', 'leaf', body) + func('mid', 'mid', 'call %leaf() abs(3 : Int)') + main('call %mid()');
    const rows = await follow('leaf', ['AFTER a', before], ['AFTER simplifyIR', main(`${body} abs(3 : Int)`)]);
    assert.deepEqual(rows, ['1 leaf appears', '2 leaf vanishes', '2 inlines leaf']);
  });

  it('does not take a dead call for an inlined one', async () => {
    const before = func('leaf', 'leaf', 'neg(1 : Int)') + main('call %leaf()');
    const rows = await follow('leaf', ['AFTER a', before], ['AFTER eliminateDeadCode', main('')]);
    assert.deepEqual(rows, ['1 leaf appears', '2 leaf vanishes']);
  });
});
